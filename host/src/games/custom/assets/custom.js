// The replay of a course's own game: a grid of symbols, its captions, the score and the move list.

/** In the order of `COLOURS` in `frames.rs`. */
const INKS = ["ink", "muted", "bad", "yellow", "good", "blue", "purple", "first", "second"];

/**
 * Makes a grid large enough for every picture, and returns the function that draws one.
 * @param {Element} svg @param {CustomChange[]} frames
 */
function symbolGrid(svg, frames) {
  const marks = frames.flatMap((frame) => frame.cells);
  const [width, height] = [0, 1].map((axis) => 1 + marks.reduce((most, mark) => Math.max(most, Number(mark[axis])), 0));
  svg.setAttribute("viewBox", `0 0 ${10 * width} ${10 * height}`);
  // A small picture is not blown up past all reason.
  svg.setAttribute("style", `max-width: ${5 * width}rem`);
  return (/** @type {number} */ picture) => {
    const cells = new Map(frames.slice(0, picture + 1).flatMap((frame) => frame.cells.map((mark) => [mark[1] * width + mark[0], mark])));
    svg.replaceChildren();
    for (const [x, y, symbol] of picture > 0 ? (frames[picture]?.cells ?? []) : []) {
      if (symbol !== " ") shape(svg, "rect", { class: "changed", x: 10 * x, y: 10 * y, width: 10, height: 10, rx: 2 });
    }
    for (const [x, y, symbol, colour] of cells.values()) {
      shape(svg, "text", { x: 10 * x + 5, y: 10 * y + 5, fill: `var(--${INKS[colour]})` }, symbol);
    }
  };
}

/** @param {CustomGame} game @param {Transport} transport */
function showCustom(game, transport) {
  const { frames, players } = game;
  const faults = game.forfeits ?? [];
  // A forfeit has a picture of its own: the position in which it happened.
  const last = frames.length - 1 + Number(faults.length > 0);
  const stepOf = (/** @type {number} */ picture) => (picture < frames.length ? picture : faults[0].step);
  showSides(players, ["first", "second"]);

  const scores = [0, 1].map((side) => frames.map((frame) => frame.score?.[side] ?? 0));
  // In most games the score says nothing until the end.
  const isCharted = scores.flat().every((score) => score >= 0) && scores.some((own) => own.slice(0, -1).some((score) => score !== own[0]));
  byId("chart").toggleAttribute("hidden", !isCharted);
  const series = isCharted ? scores.map((values, side) => ({ colour: `var(--${["first", "second"][side]})`, values })) : [];
  const cursor = lineChart(byId("chart"), series, frames.length - 1, 1, (step) => transport.seek(transport.endOf(step)));
  // A side's view, or 2 for a spectator's.
  const own = players.indexOf(viewer());
  const view = Math.min(addressed("view") ?? (own < 0 ? 2 : own), 2);
  const views = offer("view", [...players.map((name) => `As ${name} saw it`), "Everything"], view);
  views.hidden = !frames.some((frame) => frame.views);
  views.onchange = () => location.replace(transport.address({ view: views.selectedIndex }));
  const changes = frames.map((frame) => frame.views?.[view] ?? frame);
  const grid = symbolGrid(byId("grid"), changes);
  // The tallest captions lie unseen under the present ones, so that the controls below never move.
  const block = (/** @type {string} */ className, /** @type {string[]} */ lines) => make("div", className, ...lines.map((line) => make("p", "", line)));
  const all = changes.flatMap((frame) => (frame.captions ? [frame.captions] : []));
  const height = (/** @type {string[]} */ lines, /** @type {number} */ width) => lines.reduce((sum, line) => sum + Math.ceil(line.length / width) + line.length / 1000, 0);
  const props = [30, 45, 70, 1000].map((width) => block("prop", all.reduce((most, lines) => (height(lines, width) > height(most, width) ? lines : most), [])));
  const moves = new MoveList(game, players, transport, (picture) => {
    const frame = frames[picture];
    if (!frame) return ["fault", faultLines(faults)];
    const side = frame.side ?? 0;
    return picture ? [["first", "second"][side], `${players[side]}: ${frame.move}`] : ["muted", "The start"];
  });

  transport.load({
    last,
    pace: 2,
    stepOf,
    draw(picture) {
      const shown = changes.slice(0, picture + 1);
      const [first, second] = scores.map((own) => own[shown.length - 1]);
      const captions = shown.reduce((latest, frame) => frame.captions ?? latest, /** @type {string[]} */ ([]));
      grid(picture);
      for (const mark of game.marks?.filter(([, step]) => step === stepOf(picture)) ?? []) drawMark(byId("grid"), mark, { x: 10 * mark[3] + 5, y: 10 * mark[4] + 1.5 });
      byId("captions").replaceChildren(block("", captions), ...props);
      byId("score").replaceChildren(`${first}`, make("span", "versus", " to "), make("span", "second", `${second}`));
      cursor(shown.length - 1);
      moves.point(picture);
    },
  });
}

startReplay(showCustom);

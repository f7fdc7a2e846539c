// Who beat whom: a square for each two players, coloured by how the row did against the column.

/**
 * Draws the map, and returns the function that picks out some rows.
 * @param {Overview} overview
 */
function heatMap({ players, mapped, meetings, replay }) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("heatmap"));
  /** For each square, row by row, its place in `meetings`; -1 if the two never met. */
  const places = new Int32Array(mapped * mapped).fill(-1);
  meetings.forEach(([a, b], place) => (places[a * mapped + b] = places[b * mapped + a] = place));
  const square = (/** @type {number} */ row, /** @type {number} */ column) => {
    const place = places[row * mapped + column] ?? -1;
    if (place < 0) return undefined;
    const [a, b, aWon, bWon, drawn, bouts] = meetings[place];
    const won = a === row ? aWon : bWon;
    // Where both forfeited, both lost.
    return { won, drawn, lost: bouts - won - drawn, bouts, pair: [a, b], game: a === row ? 1 : 2 };
  };
  let picked = /** @type {Set<number>} */ (new Set());
  let [margin, side] = [0, 1];

  /** The map at one pixel a square, which is far quicker than painting tens of thousands of them. */
  const miniature = (/** @type {CSSStyleDeclaration} */ style) => {
    const channels = (/** @type {string} */ name) => [1, 3, 5].map((at) => parseInt(style.getPropertyValue(name).trim().slice(at, at + 2), 16));
    const [level, won, lost] = ["--level", "--won", "--lost"].map(channels);
    const image = new ImageData(mapped, mapped);
    for (let place = 0; place < places.length; place++) {
      const row = Math.floor(place / mapped);
      const result = square(row, place % mapped);
      if (!result) continue;
      const lead = (result.won - result.lost) / result.bouts;
      for (let channel = 0; channel < 3; channel++) {
        image.data[4 * place + channel] = level[channel] + Math.abs(lead) * ((lead > 0 ? won : lost)[channel] - level[channel]);
      }
      image.data[4 * place + 3] = picked.size && !picked.has(row) ? 50 : 255;
    }
    const small = Object.assign(make("canvas", ""), { width: mapped, height: mapped });
    small.getContext("2d")?.putImageData(image, 0, 0);
    return small;
  };

  const draw = () => {
    const pen = canvas.getContext("2d");
    if (!pen || !mapped) return;
    const size = canvas.clientWidth;
    const style = getComputedStyle(canvas);
    const named = (size * 0.78) / mapped >= 11;
    canvas.width = canvas.height = Math.round(size * devicePixelRatio);
    pen.font = `${clamp(size / 45, 10, 16) * devicePixelRatio}px ${style.fontFamily}`;
    const every = ticks(0, mapped, 10)[1];
    const labels = players.slice(0, mapped).map(({ name }, row) => {
      if (named) return name.length > 16 ? `${name.slice(0, 15)}…` : name;
      return row === 0 || ((row + 1) % every === 0 && row < 0.98 * mapped) ? String(row + 1) : "";
    });
    const widest = Math.max(0, ...labels.map((label) => pen.measureText(label).width)) / devicePixelRatio;
    margin = Math.min(widest + 8, size * 0.22);
    side = (size - margin) / mapped;
    const edge = (/** @type {number} */ index) => Math.round((margin + index * side) * devicePixelRatio);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(miniature(style), edge(0), edge(0), edge(mapped) - edge(0), edge(mapped) - edge(0));
    for (let line = 1; side > 8 && line < mapped; line++) {
      pen.clearRect(edge(line), 0, 1, canvas.height);
      pen.clearRect(0, edge(line), canvas.width, 1);
    }
    pen.fillStyle = style.color;
    pen.textBaseline = "middle";
    const room = (margin - 6) * devicePixelRatio;
    pen.textAlign = "right";
    labels.forEach((label, row) => pen.fillText(label, room, edge(row + 0.5), room));
    pen.rotate(-Math.PI / 2);
    pen.textAlign = "left";
    labels.forEach((label, column) => pen.fillText(label, -room, edge(column + 0.5), room));
  };

  /** @param {number[]} place its column and its row */
  const squareAt = ([column, row]) => {
    const result = column >= 0 && column < mapped ? square(row, column) : undefined;
    return result && { ...result, player: players[row], opponent: players[column] };
  };
  const under = (/** @type {MouseEvent} */ { offsetX, offsetY }) => [offsetX, offsetY].map((at) => Math.floor((at - margin) / side));
  const describe = (/** @type {number[]} */ place) => {
    const at = squareAt(place);
    if (!at) return "";
    const [player, opponent] = [at.player.name, at.opponent.name];
    const once = at.won ? "beat" : at.drawn ? "drew with" : "lost against";
    return at.bouts === 1 ? `${player} ${once} ${opponent}` : `${player} against ${opponent}: ${at.won} won, ${at.drawn} drawn, ${at.lost} lost`;
  };
  const open = (/** @type {number[]} */ place) => {
    const at = squareAt(place);
    if (!at) return;
    const game = new URLSearchParams({ players: at.pair.map((one) => players[one].name).join(" "), round: "1", as: at.player.name, game: String(at.game) });
    location.href = replay ? `${replay}#${game}` : `${pageOf(at.player)}#${encodeURIComponent(at.opponent.anchor)}`;
  };
  canvas.onpointermove = (event) => {
    canvas.style.cursor = squareAt(under(event)) ? "pointer" : "";
    tip(event, describe(under(event)));
  };
  canvas.onpointerleave = canvas.onblur = () => (byId("tip").hidden = true);
  canvas.onclick = (event) => open(under(event));
  let chosen = [0, 0];
  canvas.onkeydown = (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (event.key === "Enter") open(chosen);
    if (!way) return;
    event.preventDefault();
    chosen = chosen.map((at, axis) => clamp(at + way[axis], 0, mapped - 1));
    const { left, top } = canvas.getBoundingClientRect();
    const [x, y] = chosen.map((at) => margin + (at + 0.5) * side);
    tip({ clientX: left + x, clientY: top + y }, describe(chosen) || `${players[chosen[1]].name} did not meet ${players[chosen[0]].name}`);
  };
  canvas.style.maxWidth = `${Math.min(44, 12 + 3.5 * mapped)}rem`;
  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  return (/** @type {Set<number>} */ found) => {
    picked = found;
    draw();
  };
}

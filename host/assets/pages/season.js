// When the standings were made, and one player's rank in each of them.

/** @typedef {[made: string, rank: number][]} Ranks Oldest first. */

/** @param {string} moment @param {Intl.DateTimeFormatOptions} format */
function localTime(moment, format = { dateStyle: "medium", timeStyle: "short" }) {
  return new Date(moment).toLocaleString(undefined, format);
}

/** @param {Ranks} ranks */
function rankPlot(ranks) {
  const svg = byId("ranks");
  const words = ranks.map(([made, rank]) => `${localTime(made)}: rank ${rank}`);
  const values = ranks.map(([, rank]) => rank);
  const [best, worst] = [Math.min(...values), Math.max(...values)];
  const days = ranks.map(([made]) => localTime(made, { month: "short", day: "numeric" }));
  const minutes = ranks.map(([made]) => localTime(made, { timeStyle: "short" }));
  const isShared = (/** @type {string[]} */ all, /** @type {number} */ index) => all[index] === all[index - 1] || all[index] === all[index + 1];
  // Standings of one day are told apart by their time, on a line of its own.
  const times = ranks.map(([made], index) => (isShared(days, index) ? localTime(made, { timeStyle: isShared(minutes, index) ? "medium" : "short" }) : ""));
  const [left, top, bottom] = [36, 24, 100];
  const draw = () => {
    const gap = (svg.clientWidth - 2 * left) / (ranks.length - 1);
    const x = (/** @type {number} */ index) => left + gap * index;
    const y = (/** @type {number} */ rank) => top + (bottom - top) * (best === worst ? 0.5 : (rank - best) / (worst - best));
    /** Counted from the latest, so that it always has its labels. */
    const hasRoom = (/** @type {number} */ index, /** @type {number} */ width) => (ranks.length - 1 - index) % Math.ceil(width / gap) === 0;
    svg.replaceChildren();
    shape(svg, "polyline", { points: values.map((rank, index) => `${x(index)},${y(rank)}`).join(" ") });
    ranks.forEach(([, rank], index) => {
      shape(svg, "circle", { cx: x(index), cy: y(rank), r: clamp(gap / 3, 1, 4) });
      if (hasRoom(index, 28)) shape(svg, "text", { class: "rank", x: x(index), y: y(rank) - 9 }, String(rank));
      if (hasRoom(index, 72)) [days, times].forEach((labels, line) => shape(svg, "text", { x: x(index), y: bottom + 22 + 13 * line }, labels[index]));
    });
    svg.onpointermove = (event) => tip(event, words[Math.round((event.clientX - svg.getBoundingClientRect().left - left) / gap)] ?? "");
  };
  svg.onpointerleave = (event) => tip(event, "");
  svg.setAttribute("aria-label", words.join("; "));
  byId("season").hidden = false;
  new ResizeObserver(draw).observe(byId("season"));
}

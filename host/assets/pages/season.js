// When the standings were made, and one player's rank in each of them.

/** @typedef {[made: string, rank: number, of: number][]} Ranks Oldest first. */

/** @param {string} moment @param {Intl.DateTimeFormatOptions} format */
function localTime(moment, format = { dateStyle: "medium", timeStyle: "short" }) {
  return new Date(moment).toLocaleString(undefined, format);
}

/** @param {Ranks} ranks */
function rankPlot(ranks) {
  const svg = byId("ranks");
  const words = ranks.map(([made, rank, of]) => `${localTime(made)}: rank ${rank} of ${of}`);
  const values = ranks.map(([, rank]) => rank);
  const [best, worst] = [Math.min(...values), Math.max(...values)];
  const [left, top, bottom] = [28, 24, 112];
  const draw = () => {
    const gap = (svg.clientWidth - 2 * left) / (ranks.length - 1);
    const x = (/** @type {number} */ index) => left + gap * index;
    const y = (/** @type {number} */ rank) => top + (bottom - top) * (best === worst ? 0.5 : (rank - best) / (worst - best));
    /** Counted from the latest, so that it always has its labels. */
    const hasRoom = (/** @type {number} */ index, /** @type {number} */ width) => (ranks.length - 1 - index) % Math.ceil(width / gap) === 0;
    svg.replaceChildren();
    shape(svg, "polyline", { points: values.map((rank, index) => `${x(index)},${y(rank)}`).join(" ") });
    ranks.forEach(([made, rank], index) => {
      shape(svg, "circle", { cx: x(index), cy: y(rank), r: clamp(gap / 3, 1, 4) });
      if (hasRoom(index, 28)) shape(svg, "text", { class: "rank", x: x(index), y: y(rank) - 9 }, String(rank));
      if (hasRoom(index, 64)) shape(svg, "text", { x: x(index), y: bottom + 22 }, localTime(made, { month: "short", day: "numeric" }));
    });
    svg.onpointermove = (event) => tip(event, words[Math.round((event.clientX - svg.getBoundingClientRect().left - left) / gap)] ?? "");
  };
  svg.onpointerleave = (event) => tip(event, "");
  svg.setAttribute("aria-label", words.join("; "));
  byId("season").hidden = false;
  new ResizeObserver(draw).observe(byId("season"));
}

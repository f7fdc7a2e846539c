// One side of a match-up against the other: a dot for each player, with names where there is room for them.

/**
 * Draws the plot, and returns the function that picks out some players.
 * @param {Overview} overview
 */
function scatterPlot({ players }) {
  const svg = byId("scatter");
  const { first, second, better } = svg.dataset;
  const [size, left, right, top, bottom] = [460, 46, 448, 14, 416];
  const dots = players.flatMap((player, index) => (player.sides ? { player, index, sides: player.sides } : []));
  const [across, down] = [0, 1].map((axis) => {
    const values = dots.length ? dots.map(({ sides }) => sides[axis]) : [0];
    return ticks(Math.min(...values), Math.max(...values), 8, 0.1);
  });
  const along = (/** @type {number[]} */ scale, /** @type {number} */ value) =>
    (value - scale[0]) / (scale[scale.length - 1] - scale[0]);
  const x = (/** @type {number} */ value) => left + (right - left) * along(across, value);
  const y = (/** @type {number} */ value) => top + (bottom - top) * (better === "fewer" ? along(down, value) : 1 - along(down, value));

  svg.setAttribute("viewBox", `0 0 ${size} ${size}`);
  for (const value of across) {
    shape(svg, "path", { class: "rule", d: `M${x(value)} ${top}V${bottom}` });
    shape(svg, "text", { x: x(value), y: bottom + 16, "text-anchor": "middle" }, String(value));
  }
  for (const value of down) {
    shape(svg, "path", { class: "rule", d: `M${left} ${y(value)}H${right}` });
    shape(svg, "text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, String(value));
  }
  shape(svg, "text", { class: "title first", x: (left + right) / 2, y: size - 6 }, `${first}: more is better →`);
  shape(svg, "text", { class: "title second", x: -(top + bottom) / 2, y: 12, transform: "rotate(-90)" }, `${second}: ${better} is better →`);

  const circles = dots.map(({ player, sides }) => {
    const words = `${player.name}. ${first}: ${sides[0].toFixed(1)}. ${second}: ${sides[1].toFixed(1)}`;
    const link = shape(svg, "a", { href: pageOf(player), "aria-label": words, tabindex: -1 });
    link.onpointermove = (event) => tip(event, words);
    link.onpointerleave = (event) => tip(event, "");
    return shape(link, "circle", { cx: x(sides[0]), cy: y(sides[1]), r: dots.length > 40 ? 4 : 6 });
  });
  const labels = shape(svg, "g", { class: "labels" });

  const pick = (/** @type {Set<number>} */ found) => {
    labels.replaceChildren();
    /** @type {{from: number, to: number, y: number}[]} */
    const taken = [];
    dots.forEach(({ player, index, sides }, dot) => {
      circles[dot].setAttribute("class", found.size ? (found.has(index) ? "found" : "faint") : "");
      if (found.size && !found.has(index)) return;
      const width = 6.8 * player.name.length;
      const [middle, level] = [x(sides[0]), y(sides[1])];
      const free = [middle + 9, middle - 9 - width]
        .map((from) => ({ from, to: from + width, y: level }))
        .filter(({ from, to }) => from > left && to < size)
        .filter(({ from, to }) => !taken.some((other) => other.from < to && from < other.to && Math.abs(other.y - level) < 13));
      const clear = free.find(({ from, to }) =>
        !dots.some(({ sides: other }) => x(other[0]) > from - 6 && x(other[0]) < to + 6 && Math.abs(y(other[1]) - level) < 12));
      // The leaders, and whoever was searched for, are named even across other dots.
      const box = clear ?? (found.size || index < 3 ? free[0] : undefined);
      if (!box) return;
      taken.push(box);
      const place = box.from < middle ? { x: box.to, "text-anchor": "end" } : { x: box.from, "text-anchor": "start" };
      shape(labels, "text", { ...place, y: level + 4 }, player.name);
    });
  };
  pick(new Set());
  return pick;
}

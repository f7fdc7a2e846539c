// A line chart over the steps of a game, with a cursor that can be dragged.

/**
 * Draws the chart, and returns the function that moves its cursor.
 * @param {Element} svg
 * @param {Series[]} series a value for each step, from 0
 * @param {number} ceiling the least that the scale must reach
 * @param {(step: number) => void} choose
 */
function lineChart(svg, series, ceiling, choose) {
  const [width, height, left, right, top, bottom] = [400, 150, 40, 386, 8, 128];
  const steps = series[0].values.length - 1;
  const highest = series.reduce((most, { values }) => values.reduce((a, b) => Math.max(a, b), most), ceiling);
  const levels = ticks(0, highest, 4);
  const x = (/** @type {number} */ step) => left + ((right - left) * step) / Math.max(steps, 1);
  const y = (/** @type {number} */ value) => bottom - ((bottom - top) * value) / levels[levels.length - 1];
  const brief = new Intl.NumberFormat("en", { notation: "compact" });

  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  for (const level of levels) {
    shape(svg, "path", { class: "rule", d: `M${left} ${y(level)}H${right}` });
    shape(svg, "text", { x: left - 6, y: y(level) + 4, "text-anchor": "end" }, brief.format(level));
  }
  for (const step of ticks(0, steps, 6).filter((step) => step <= steps)) {
    shape(svg, "text", { x: x(step), y: height - 6, "text-anchor": "middle" }, String(step));
  }
  const stride = Math.ceil((steps + 1) / 500);
  for (const { colour, values } of series) {
    const points = values.flatMap((value, step) => (step % stride && step < steps ? [] : `${x(step)} ${y(value)}`));
    const d = `M${points.join("L")}`;
    if (series.length === 1) shape(svg, "path", { d: `${d}V${bottom}H${left}Z`, fill: colour, opacity: 0.15 });
    shape(svg, "path", { class: "line", d, stroke: colour });
  }
  const cursor = shape(svg, "path", { class: "cursor", d: `M0 ${top}V${bottom}` });
  const dots = series.map(({ colour }) => shape(svg, "circle", { r: 3.5, fill: colour }));

  const drawing = /** @type {SVGElement} */ (svg);
  drawing.onpointerdown = drawing.onpointermove = (event) => {
    const box = svg.getBoundingClientRect();
    const along = (((event.clientX - box.left) * width) / box.width - left) / (right - left);
    if (event.buttons === 1) choose(clamp(Math.round(along * steps), 0, steps));
  };
  return (/** @type {number} */ step) => {
    cursor.setAttribute("transform", `translate(${x(step)})`);
    dots.forEach((dot, index) => dot.setAttribute("transform", `translate(${x(step)} ${y(series[index].values[step])})`));
  };
}

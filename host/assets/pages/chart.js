// A line chart over the steps of a game, with a cursor that can be dragged.

/**
 * Draws the chart, and returns the function that moves its cursor.
 * @param {Element} svg
 * @param {Series[]} series a value for each step, from 0. One that stops short ends in a cross.
 * @param {number} steps
 * @param {number} ceiling the least that the scale must reach
 * @param {(step: number) => void} choose
 */
function lineChart(svg, series, steps, ceiling, choose) {
  const [width, height, left, right, top, bottom] = [400, 150, 40, 386, 8, 128];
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
  // A drawing of its own, which can be cut off at the cursor.
  const lines = shape(svg, "svg", { class: "lines", height });
  for (const { colour, values } of series.filter(({ values }) => values.length > 0)) {
    const last = values.length - 1;
    const points = values.flatMap((value, step) => (step % stride && step < last ? [] : `${x(step)} ${y(value)}`));
    const d = `M${points.join("L")}`;
    if (series.length === 1) shape(lines, "path", { d: `${d}V${bottom}H${left}Z`, fill: colour, opacity: 0.15 });
    shape(lines, "path", { class: "line", d, stroke: colour });
    if (last < steps) shape(lines, "path", { class: "stop", d: `M${points.at(-1)}m0-4l8 8m0-8l-8 8`, stroke: colour });
  }
  const cursor = shape(svg, "path", { class: "cursor", d: `M0 ${top}V${bottom}` });
  const dots = series.map(({ colour }) => shape(svg, "circle", { r: 3.5, fill: colour }));

  onDrag(/** @type {SVGElement} */ (svg), (share) => choose(clamp(Math.round(((share * width - left) / (right - left)) * steps), 0, steps)));
  return (/** @type {number} */ step) => {
    cursor.setAttribute("transform", `translate(${x(step)})`);
    lines.setAttribute("width", String(x(step)));
    dots.forEach((dot, index) => {
      const value = series[index].values[step];
      dot.style.display = value === undefined ? "none" : "";
      dot.setAttribute("transform", `translate(${x(step)} ${y(value ?? 0)})`);
    });
  };
}


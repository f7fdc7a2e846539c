// Who beat whom: a square for each two players, coloured by how the row did against the column.

/**
 * Draws the map, and returns the function that picks out some rows.
 * @param {Overview} overview
 */
function heatMap({ players, mapped, meetings, per_file: perFile }) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("heatmap"));
  /** @type {Map<number, {won: number, lost: number, drawn: number, bouts: number, first: number, game: number}>} */
  const squares = new Map();
  for (const [a, b, aWon, bWon, drawn, bouts, first] of meetings) {
    // Where both forfeited, both lost.
    squares.set(a * mapped + b, { won: aWon, lost: bouts - aWon - drawn, drawn, bouts, first, game: 1 });
    squares.set(b * mapped + a, { won: bWon, lost: bouts - bWon - drawn, drawn, bouts, first, game: 2 });
  }
  let picked = /** @type {Set<number>} */ (new Set());
  let [margin, side] = [0, 1];

  const draw = () => {
    const pen = canvas.getContext("2d");
    if (!pen) return;
    const size = canvas.clientWidth;
    const style = getComputedStyle(canvas);
    const named = (size * 0.78) / mapped >= 11;
    canvas.width = canvas.height = Math.round(size * devicePixelRatio);
    pen.font = `${clamp(size / 45, 10, 16) * devicePixelRatio}px ${style.fontFamily}`;
    const labels = players.slice(0, mapped).map(({ name }, row) => {
      if (named) return name.length > 16 ? `${name.slice(0, 15)}…` : name;
      return row === 0 || (row + 1) % ticks(0, mapped, 10)[1] === 0 ? String(row + 1) : "";
    });
    const widest = Math.max(0, ...labels.map((label) => pen.measureText(label).width)) / devicePixelRatio;
    margin = Math.min(widest + 8, size * 0.22);
    side = (size - margin) / Math.max(mapped, 1);
    // Whole pixels, or small squares would blur into stripes.
    const edge = (/** @type {number} */ index) => Math.round((margin + index * side) * devicePixelRatio);
    const gap = side > 8 ? Math.round(devicePixelRatio) : 0;
    const [level, won, lost] = ["--level", "--won", "--lost"].map((name) => style.getPropertyValue(name));
    for (const [place, square] of squares) {
      const [row, column] = [Math.floor(place / mapped), place % mapped];
      const lead = (square.won - square.lost) / square.bouts;
      const strength = picked.size && !picked.has(row) ? 0.2 : 1;
      const fill = (/** @type {string} */ colour, /** @type {number} */ alpha) => {
        pen.fillStyle = colour;
        pen.globalAlpha = alpha * strength;
        pen.fillRect(edge(column), edge(row), edge(column + 1) - edge(column) - gap, edge(row + 1) - edge(row) - gap);
      };
      if (Math.abs(lead) < 1) fill(level, 1);
      if (lead) fill(lead > 0 ? won : lost, Math.abs(lead));
    }
    pen.globalAlpha = 1;
    pen.fillStyle = style.color;
    pen.textBaseline = "middle";
    const room = (margin - 6) * devicePixelRatio;
    pen.textAlign = "right";
    labels.forEach((label, row) => pen.fillText(label, room, edge(row + 0.5), room));
    pen.rotate(-Math.PI / 2);
    pen.textAlign = "left";
    labels.forEach((label, column) => pen.fillText(label, -room, edge(column + 0.5), room));
  };

  const under = (/** @type {MouseEvent} */ { offsetX, offsetY }) => {
    const [column, row] = [offsetX, offsetY].map((at) => Math.floor((at - margin) / side));
    const square = column >= 0 && column < mapped ? squares.get(row * mapped + column) : undefined;
    return square && { ...square, player: players[row], opponent: players[column] };
  };
  canvas.onpointermove = (event) => {
    const at = under(event);
    canvas.style.cursor = at ? "pointer" : "";
    if (!at) return tip(event, "");
    const [player, opponent] = [at.player.name, at.opponent.name];
    const once = at.won ? "beat" : at.drawn ? "drew with" : "lost against";
    tip(event, at.bouts === 1 ? `${player} ${once} ${opponent}` : `${player} against ${opponent}: ${at.won} won, ${at.drawn} drawn, ${at.lost} lost`);
  };
  canvas.onpointerleave = (event) => tip(event, "");
  canvas.onclick = (event) => {
    const at = under(event);
    if (!at) return;
    location.href = perFile
      ? `site/replay.html#file=${Math.floor(at.first / perFile)}&match=${at.first % perFile}&game=${at.game}`
      : pageOf(at.player);
  };
  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  return (/** @type {Set<number>} */ found) => {
    picked = found;
    draw();
  };
}

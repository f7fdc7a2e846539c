// Draws a forest from the shapes in the page. A cell is 100 units wide.

const TREE_NAMES = ["no tree", "unburnt", "ignited", "burning", "burnt", "doused"];
const TREE_SHAPES = ["bare", "unburnt", "ignited", "burning", "burnt", "doused"];

/** @param {number} cell */
function cellName(cell) {
  return `(${cell % 8},${cell >> 3})`;
}

class Forest {
  /** @param {Element} svg */
  constructor(svg) {
    svg.replaceChildren();
    for (let n = 0; n < 8; n++) {
      shape(svg, "text", { class: "axis", x: 100 * n + 50, y: -12 }, String(n));
      shape(svg, "text", { class: "axis", x: -20, y: 100 * n + 58 }, String(n));
    }
    const ground = shape(svg, "g", { class: "ground" });
    this.cells = Array.from({ length: 64 }, (_, cell) => {
      const [x, y] = [cell % 8, cell >> 3];
      const group = shape(ground, "g", { transform: `translate(${100 * x} ${100 * y})` });
      shape(group, "rect", { class: (x + y) % 2 ? "odd" : "even", width: 100.5, height: 100.5 });
      return { title: shape(group, "title", {}), use: shape(group, "use", {}), tree: -1 };
    });
    this.pieces = ["#pyro", "#fighter-1", "#fighter-2"].map((href) => shape(svg, "use", { class: "piece", href }));
    this.mark = shape(svg, "use", { id: "offence", href: "#cross" });
  }

  /**
   * @param {ForestState} state
   * @param {Fault["attempt"]} attempt an illegal move to mark
   */
  draw({ trees, pieces }, attempt) {
    this.cells.forEach((cell, index) => {
      if (cell.tree === trees[index]) return;
      cell.tree = trees[index];
      cell.use.setAttribute("href", `#${TREE_SHAPES[cell.tree]}`);
      cell.title.textContent = `${cellName(index)} ${TREE_NAMES[cell.tree]}`;
    });
    this.pieces.forEach((piece, index) => {
      const cell = pieces[index];
      piece.style.opacity = cell < 0 ? "0" : "1";
      if (cell >= 0) piece.style.transform = `translate(${100 * (cell % 8)}px, ${100 * (cell >> 3)}px)`;
    });
    this.mark.style.display = attempt ? "" : "none";
    if (attempt) {
      // A move off the board is marked on the edge that it crossed.
      const [x, y] = [attempt[0], attempt[1]].map((at) => 100 * clamp(at, -0.5, 7.3));
      this.mark.setAttribute("transform", `translate(${x} ${y})`);
    }
  }
}

/**
 * The board as `Board` prints and parses it.
 * @param {ForestState} state
 */
function boardPicture({ trees, pieces }) {
  const marks = Array.from(trees, (tree, cell) => ".TiB#D"[tree] + ("P12"[pieces.indexOf(cell)] ?? " "));
  const rows = Array.from({ length: 8 }, (_, y) => `${y}  ${marks.slice(8 * y, 8 * y + 8).join(" ")}`.trimEnd());
  return ["   0  1  2  3  4  5  6  7", ...rows].join("\n");
}

// Unpacks the states that the referee computed, and draws them from the shapes in the page. A cell is 100 units wide.

const SIGN = { fire: 15, capture: 16, tree: 17 };
const TREE = { absent: 0, unburnt: 1, ignited: 2, burning: 3, burnt: 4, doused: 5 };
const TREE_NAMES = ["no tree", "unburnt", "ignited", "burning", "burnt", "doused"];
const TREE_SHAPES = ["bare", "unburnt", "ignited", "burning", "burnt", "doused"];

/** @param {number} cell */
function cellName(cell) {
  return `(${cell % 8},${cell >> 3})`;
}

/**
 * @param {string} code
 * @returns {ForestState[]}
 */
function forestStates(code) {
  const signs = digits(code);
  const trees = Uint8Array.from({ length: 64 }, (_, cell) => (signs[cell >> 2] >> (cell & 3)) & 1);
  let now = { step: 0, trees, pieces: [...signs.subarray(16, 19)].map((x, piece) => x + 8 * signs[19 + piece]), mover: -1 };
  const states = [now];
  for (let at = 22; at < signs.length; at++) {
    const sign = signs[at];
    if (sign >= SIGN.tree) {
      now.trees = now.trees.slice();
      now.trees[signs[at + 1] + 8 * signs[at + 2]] = sign - SIGN.tree;
      at += 2;
    } else if (sign === SIGN.capture) {
      now.pieces[0] = -1;
    } else {
      const mover = sign === SIGN.fire ? -1 : Math.floor(sign / 5);
      now = { step: now.step + Number(mover < 0), trees: now.trees, pieces: [...now.pieces], mover };
      if (mover >= 0) now.pieces[mover] += [0, -8, 8, 1, -1][sign % 5];
      states.push(now);
    }
  }
  return states;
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
    this.mark = shape(svg, "use", { id: "offence" });
    this.marks = shape(svg, "g", { id: "marks" });
  }

  /**
   * Each piece's marks have a line of their own in a cell.
   * @param {Mark[]} marks
   */
  showMarks(marks) {
    this.marks.replaceChildren();
    for (const mark of marks) {
      const [, , by, x, y] = mark;
      if (Math.min(x, y) >= 0 && Math.max(x, y) < 8) drawMark(this.marks, mark, { x: 100 * x + 4, y: 100 * y + 26 + 32 * by });
    }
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
      // A move off the board is marked in the margin, beyond the edge that it crossed.
      const cell = [attempt[0], attempt[1]];
      const [x, y] = cell.map((at) => clamp(100 * at, -72, 772));
      this.mark.setAttribute("href", cell.every((at) => at >= 0 && at < 8) ? "#frame" : "#outside");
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

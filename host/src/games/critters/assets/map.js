// Draws a Critters world: the whole of it, or the part around one critter.

/** Deep enough to carry a white symbol, and bright enough for a dark page. */
const SPECIES_COLOURS = ["#2f7fd6", "#2f9647", "#9a7b56", "#12939c", "#dc3d43", "#9b51d0",
  "#d9730d", "#d6409f", "#5b5bd6", "#7d8a12", "#a8432f", "#66758a"];

/** Each animal's outline, in a square from -10 to 10. @type {Record<string, string>} */
const OUTLINES = {
  Bird: "M0-12L12 9H-12Z",
  Frog: "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0",
  Mouse: "M-8-8H8V8H-8Z",
  Turtle: "M-10.5 0L-5.5-9H5.5L10.5 0L5.5 9H-5.5Z",
  Wolf: "M-10-12L-3.5-7H3.5L10-12L10.5 2L0 12L-10.5 2Z",
};
const RING = new Path2D("M-15 0a15 15 0 1 0 30 0a15 15 0 1 0-30 0");
const CROSS = new Path2D("M-10-10L10 10M10-10L-10 10");
/** For how many steps a death is marked, and a followed critter's way is drawn. */
const LINGER = 12;

/** @param {number} species */
function speciesColour(species) {
  return SPECIES_COLOURS[species % SPECIES_COLOURS.length];
}

/** @param {World} world @param {number} species */
function speciesName(world, species) {
  return `${world.species[species].owner}/${world.species[species].kind}`;
}

/** @param {World} world @param {number} critter */
function critterName(world, critter) {
  return `${speciesName(world, world.critters[critter][0])} ${placeInSpecies(world, critter) + 1}`;
}

/** @param {World} world @param {number} species */
function speciesIcon(world, species) {
  const icon = /** @type {Element} */ (byId("icon").cloneNode());
  icon.removeAttribute("id");
  shape(icon, "path", { d: OUTLINES[world.species[species].kind], fill: speciesColour(species) });
  return icon;
}

/** How one axis of the world lies along the canvas. The world's two ends join. */
class Axis {
  /** @param {number} cells @param {number} pixels @param {number} least the fewest pixels for a cell */
  constructor(cells, pixels, least, centre = (cells - 1) / 2) {
    this.cells = cells;
    this.middle = pixels / 2;
    this.scale = Math.max(pixels / cells, least);
    this.centre = centre;
  }

  /** @param {number} cell */
  pixel(cell) {
    const away = cell - this.centre;
    return this.middle + (away - this.cells * Math.round(away / this.cells)) * this.scale;
  }

  /** @param {number} pixel */
  cell(pixel) {
    return (Math.round(this.centre + (pixel - this.middle) / this.scale) + 2 * this.cells) % this.cells;
  }
}

class WorldMap {
  /** @param {World} world @param {(critter: number) => void} choose */
  constructor(world, choose) {
    this.world = world;
    this.history = new WorldHistory(world);
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.outlines = world.species.map(({ kind }) => new Path2D(OUTLINES[kind]));
    /** The one species to pick out, and the one critter to follow, or -1. */
    this.picked = this.followed = -1;
    /** Those that the followed critter met in this step. @type {number[]} */
    this.partners = [];
    this.across = this.down = new Axis(1, 1, 1);
    /** Where a mouse is, in the canvas's pixels. @type {number[] | undefined} */
    this.pointer = undefined;
    const ratio = clamp(world.width / world.height, 0.2, 8);
    this.canvas.style.aspectRatio = String(ratio);
    byId("world").style.maxWidth = `max(18rem, (100vh - 17rem) * ${ratio})`;
    const pixels = (/** @type {MouseEvent} */ event) => [event.offsetX * devicePixelRatio, event.offsetY * devicePixelRatio];
    this.canvas.onpointermove = this.canvas.onpointerleave = (event) => {
      this.pointer = event.type === "pointermove" && event.pointerType !== "touch" ? pixels(event) : undefined;
      this.tell();
    };
    this.canvas.onclick = (event) => {
      const [x, y] = pixels(event);
      const distance = (/** @type {{x: number, y: number}} */ spot) => Math.hypot(this.across.pixel(spot.x) - x, this.down.pixel(spot.y) - y);
      const near = this.living().filter((spot) => distance(spot) < 30 * devicePixelRatio);
      // Of several on one cell, the last is drawn on top.
      const nearest = near.sort((a, b) => distance(b) - distance(a)).at(-1);
      if (nearest) choose(this.history.spots.indexOf(nearest));
    };
  }

  living() {
    return this.history.spots.filter((spot) => spot.diesAt > this.history.step);
  }

  /** Says what is under the mouse now. */
  tell() {
    byId("pointed").hidden = !this.pointer;
    if (!this.pointer) return;
    const [x, y] = [this.across.cell(this.pointer[0]), this.down.cell(this.pointer[1])];
    const here = this.living().filter((spot) => spot.x === x && spot.y === y);
    const names = here.map((spot) => critterName(this.world, this.history.spots.indexOf(spot)));
    byId("pointed").textContent = `(${x},${y}) ${names.join(", ")}`;
  }

  /** @param {number} step @param {number} part how far the critters are on their way to the next step */
  draw(step, part) {
    const { canvas, pen, world, history, followed } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const spots = history.wind(step).map((spot, critter) => {
      const [dx, dy] = history.way(step + 1, critter, part);
      return { ...spot, critter, x: spot.x + dx, y: spot.y + dy };
    });
    const own = spots[followed];
    const least = own ? Math.min(Math.min(canvas.width, canvas.height) / 9, 56 * devicePixelRatio) : 0;
    const across = (this.across = new Axis(world.width, canvas.width, least, own?.x));
    const down = (this.down = new Axis(world.height, canvas.height, least, own?.y));
    const ink = getComputedStyle(document.body).color;
    this.drawGrid(own ? 1 : ticks(0, Math.max(world.width, world.height), 10)[1]);
    if (own) this.drawTrail(step, part, ink);

    // A sparse world has room to draw its critters larger than their cells.
    const room = Math.sqrt((canvas.width * canvas.height) / spots.length) / 3.2;
    const size = Math.max(Math.min(across.scale, down.scale) * (own ? 0.66 : 0.85), Math.min(room, 19 * devicePixelRatio));
    pen.font = "bold 11px system-ui, sans-serif";
    pen.textAlign = "center";
    for (const { critter, species, x, y, symbol, diesAt } of [...spots, ...this.partners.map((other) => spots[other]), own ?? []].flat()) {
      const age = critter === followed ? 0 : step - diesAt;
      if (age >= LINGER) continue;
      const isNear = critter === followed || this.partners.includes(critter);
      pen.setTransform(size / 20, 0, 0, size / 20, across.pixel(x), down.pixel(y));
      pen.globalAlpha = this.picked < 0 || this.picked === species || isNear ? 1 : 0.15;
      pen.fillStyle = pen.strokeStyle = speciesColour(species);
      if (diesAt <= step) {
        pen.globalAlpha *= 1 - age / LINGER;
        pen.lineWidth = 4;
        pen.stroke(CROSS);
        continue;
      }
      pen.fill(this.outlines[species]);
      pen.fillStyle = "#fff";
      if (size >= 12) pen.fillText(symbol, 0, world.species[species].kind === "Bird" ? 6 : 4);
      pen.strokeStyle = ink;
      pen.lineWidth = 1.5;
      if (critter === followed) pen.stroke(this.outlines[species]);
      // Around a followed critter, only its own meetings are marked in full.
      if (own && !isNear) pen.globalAlpha *= 0.25;
      if (history.change(step, critter).fate === FATE.met) pen.stroke(RING);
    }
    this.drawMarks(step);
    this.tell();
  }

  /**
   * Those of the followed critter, or else everyone's.
   * @param {number} step
   */
  drawMarks(step) {
    const { canvas, pen, world, followed } = this;
    pen.resetTransform();
    pen.globalAlpha = 1;
    pen.font = `bold ${12 * devicePixelRatio}px system-ui, sans-serif`;
    pen.strokeStyle = getComputedStyle(canvas).backgroundColor;
    pen.lineWidth = 3 * devicePixelRatio;
    for (const [species, , by, x, y, text] of world.marks.filter((mark) => mark[1] === step)) {
      if (followed >= 0 && (world.critters[followed][0] !== species || placeInSpecies(world, followed) + 1 !== by)) continue;
      const [left, top] = [this.across.pixel(x), this.down.pixel(y) - this.down.scale / 4];
      pen.fillStyle = speciesColour(species);
      pen.strokeText(text, left, top);
      pen.fillText(text, left, top);
    }
  }

  /** @param {number} gap the cells between two lines */
  drawGrid(gap) {
    const { canvas, pen, across, down } = this;
    const pad = 3 * devicePixelRatio;
    pen.fillStyle = getComputedStyle(canvas).color;
    pen.font = `${10 * devicePixelRatio}px system-ui, sans-serif`;
    for (const axis of [across, down]) {
      for (let cell = 0; cell < axis.cells; cell += gap) {
        const at = Math.round(axis.pixel(cell) - axis.scale / 2);
        const [x, y] = axis === across ? [at, 0] : [0, at];
        if (at < 5 * pad) continue;
        pen.globalAlpha = 0.18;
        pen.fillRect(x, y, x ? 1 : canvas.width, y ? 1 : canvas.height);
        pen.globalAlpha = 0.9;
        pen.fillText(String(cell), x + pad, y + 4 * pad);
      }
    }
  }

  /**
   * The way that the followed critter came to the middle of the canvas.
   * @param {number} step @param {number} part @param {string} ink
   */
  drawTrail(step, part, ink) {
    const { pen, across, down } = this;
    let [x, y] = [across.middle, down.middle];
    pen.strokeStyle = ink;
    pen.lineWidth = 2 * devicePixelRatio;
    for (let back = 0; back <= LINGER; back++) {
      const share = back ? 1 : part;
      const [whole, half] = [share, Math.min(share, 0.5)].map((until) => this.history.way(step + 1 - back, this.followed, until));
      pen.globalAlpha = 0.5 * (1 - back / (LINGER + 1));
      pen.beginPath();
      pen.moveTo(x, y);
      [x, y] = [x - whole[0] * across.scale, y - whole[1] * down.scale];
      pen.lineTo(x + half[0] * across.scale, y + half[1] * down.scale);
      pen.lineTo(x, y);
      pen.stroke();
    }
  }
}


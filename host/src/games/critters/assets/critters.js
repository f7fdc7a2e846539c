// The replay of a Critters world: the map, the scores and what was printed.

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

/** @param {number} species */
function speciesColour(species) {
  return SPECIES_COLOURS[species % SPECIES_COLOURS.length];
}

/** The map. */
class WorldMap {
  /** @param {World} world */
  constructor(world) {
    this.world = world;
    this.history = new WorldHistory(world);
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
    this.outlines = world.species.map(({ kind }) => new Path2D(OUTLINES[kind]));
    /** The one species to pick out, or -1. */
    this.picked = -1;
    const ratio = clamp(world.width / world.height, 0.2, 8);
    this.canvas.style.aspectRatio = String(ratio);
    this.canvas.style.maxWidth = `max(18rem, (100vh - 17rem) * ${ratio})`;
    this.canvas.onpointermove = ({ offsetX, offsetY }) => {
      const x = Math.floor((offsetX / this.canvas.clientWidth) * world.width);
      const y = Math.floor((offsetY / this.canvas.clientHeight) * world.height);
      const here = this.history.spots.filter((spot) => spot.x === x && spot.y === y && spot.diesAt > this.history.step);
      const names = here.map(({ species }) => `${world.species[species].owner}/${world.species[species].kind}`);
      this.canvas.title = `(${x},${y}) ${names.join(", ")}`;
    };
  }

  /** @param {number} step @param {number} part how far the critters are on their way to the next step */
  draw(step, part) {
    const { canvas, world, history } = this;
    const pen = canvas.getContext("2d");
    if (!pen) return;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const [across, down] = [canvas.width / world.width, canvas.height / world.height];
    this.drawGrid(pen, across, down);

    // A sparse world has room to draw its critters larger than their cells.
    const room = Math.sqrt((canvas.width * canvas.height) / history.spots.length) / 3.2;
    const size = Math.max(Math.min(across, down) * 0.85, Math.min(room, 19 * devicePixelRatio));
    pen.font = "bold 11px system-ui, sans-serif";
    pen.textAlign = "center";
    history.wind(step).forEach((spot, critter) => {
      if (spot.diesAt <= step) return;
      const { dx, dy } = history.shift(step, critter);
      pen.setTransform(size / 20, 0, 0, size / 20, (spot.x + 0.5 + dx * part) * across, (spot.y + 0.5 + dy * part) * down);
      pen.globalAlpha = this.picked < 0 || this.picked === spot.species ? 1 : 0.15;
      pen.fillStyle = speciesColour(spot.species);
      pen.fill(this.outlines[spot.species]);
      pen.fillStyle = "#fff";
      if (size >= 12) pen.fillText(spot.symbol, 0, world.species[spot.species].kind === "Bird" ? 6 : 4);
    });
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} across @param {number} down */
  drawGrid(pen, across, down) {
    const { canvas, world } = this;
    const pad = 3 * devicePixelRatio;
    pen.fillStyle = getComputedStyle(canvas).color;
    pen.font = `${10 * devicePixelRatio}px system-ui, sans-serif`;
    pen.textBaseline = "top";
    const lines = ticks(0, Math.max(world.width, world.height), 10).slice(1);
    pen.globalAlpha = 0.18;
    for (const at of lines) {
      pen.fillRect(Math.round(at * across), 0, 1, canvas.height);
      pen.fillRect(0, Math.round(at * down), canvas.width, 1);
    }
    pen.globalAlpha = 0.9;
    for (const at of lines) {
      pen.fillText(String(at), at * across + pad, pad);
      pen.fillText(String(at), pad, at * down + pad);
    }
    pen.textBaseline = "alphabetic";
  }
}

/** @param {World} world @param {Transport} transport */
function showWorld(world, transport) {
  const simple = world.variety === "simple";
  document.title = "Critters · Matchbox";
  byId("title").textContent = "Critters";
  byId("subtitle").textContent =
    `A ${world.variety} world of ${world.width}×${world.height}, with ${count(world.critters.length, "critter")}. ` +
    (simple ? "A meeting kills one of the two." : "A meeting is a Prisoner's Dilemma.");
  showFaults(world.forfeits, (fault) => transport.seek(fault.step));

  const series = world.species.map(({ gains }, species) => {
    let sum = 0;
    return { colour: speciesColour(species), values: gains.map((gain) => (sum += gain)) };
  });
  byId("chart-title").textContent = simple ? "Population" : "Money";
  const cursor = lineChart(byId("chart"), series, 1, (step) => transport.seek(step));
  const map = new WorldMap(world);
  const rows = world.species.map(({ owner, kind }, species) => {
    const icon = /** @type {Element} */ (byId("icon").cloneNode());
    icon.removeAttribute("id");
    shape(icon, "path", { d: OUTLINES[kind], fill: speciesColour(species) });
    const figure = make("b", "");
    const row = make("button", "species", icon, make("span", "", `${owner}/${kind}`), figure);
    row.title = "Pick these out on the map";
    row.onclick = () => {
      map.picked = map.picked === species ? -1 : species;
      rows.forEach((other, index) => other.row.setAttribute("aria-pressed", String(index === map.picked)));
      map.draw(transport.picture, 0);
    };
    return { row, figure };
  });
  byId("scores").replaceChildren(...rows.map(({ row }) => row));
  byId("output").hidden = world.printed.length === 0;
  byId("next-output").onclick = () => {
    const steps = world.printed.map((output) => output[1]).sort((a, b) => a - b);
    transport.seek(steps.find((step) => step > transport.picture) ?? steps[0]);
  };
  window.onresize = () => map.draw(transport.picture, 0);

  transport.load({
    last: world.steps,
    pace: 8,
    stepOf: (picture) => picture,
    glide: matchMedia("(prefers-reduced-motion)").matches ? undefined : (step, part) => map.draw(step, part),
    draw(step) {
      map.draw(step, 0);
      cursor(step);
      const scores = series.map(({ values }, who) =>
        world.forfeits.some((fault) => fault.who === who && fault.step <= step) ? -1 : values[step]);
      rows.forEach(({ row, figure }, species) => {
        const score = scores[species];
        figure.textContent = score < 0 ? "forfeit" : (simple ? "" : "$") + score.toLocaleString("en");
        row.style.order = String(scores.filter((other) => other > score).length);
      });
      const printed = world.species.flatMap(({ owner, kind }, who) => printedIn(world.printed, who, step, `${owner}/${kind}`));
      byId("printed").replaceChildren(...(printed.length ? printed : [make("p", "muted", "Nothing in this step.")]));
    },
  });
}

startReplay(showWorld);

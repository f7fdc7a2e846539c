// Play, pause, scrub, step and speed, by mouse and keyboard, and the address that links to a step.

class Transport {
  constructor() {
    /** @type {Show} */
    this.show = { last: 0, pace: 1, stepOf: () => 0, draw: () => {} };
    this.picture = 0;
    /** Called before each picture is drawn. */
    this.onmove = () => {};
    /** The animation frame that is awaited, or 0 while paused. */
    this.request = 0;
    this.slider = /** @type {HTMLInputElement} */ (byId("scrub"));
    this.speed = /** @type {HTMLSelectElement} */ (byId("speed"));

    /** @type {Record<string, () => void>} */
    const keys = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.stepBy(-1),
      ArrowRight: () => this.stepBy(1),
      ",": () => this.seek(this.picture - 1),
      ".": () => this.seek(this.picture + 1),
      Home: () => this.seek(0),
      End: () => this.seek(this.show.last),
      "+": () => this.changeSpeed(1),
      "=": () => this.changeSpeed(1),
      "-": () => this.changeSpeed(-1),
    };
    const buttons = { play: " ", back: "ArrowLeft", forward: "ArrowRight", first: "Home", last: "End" };
    for (const [id, key] of Object.entries(buttons)) byId(id).onclick = keys[key];
    this.slider.oninput = () => {
      this.pause();
      this.move(this.slider.valueAsNumber);
    };
    this.slider.onchange = () => this.remember();
    // The slider would jump under a finger that only scrolls, so the track around it takes the pointer.
    onDrag(byId("track"), (share) => this.seek(Math.round((1.06 * share - 0.03) * this.show.last)));
    // Browsers limit how often the address may change, so a drag changes it only when it ends.
    this.isDragged = false;
    for (const track of [byId("track"), byId("chart")]) {
      track.addEventListener("gotpointercapture", () => (this.isDragged = true));
      track.addEventListener("lostpointercapture", () => {
        this.isDragged = false;
        this.remember();
      });
    }
    document.addEventListener("keydown", (event) => {
      const { target, key } = event;
      // Space presses a control that was reached by keyboard. A list still has the arrows up and down.
      const pressed = key === " " && target instanceof Element && target.matches("button, summary, select");
      if (pressed || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, key)) return;
      event.preventDefault();
      keys[key]();
    });
    // A control that was clicked gives the keyboard back, so that Space always plays.
    document.addEventListener("click", ({ target, detail }) => {
      if (detail > 0 && target instanceof Element) /** @type {HTMLElement | null} */ (target.closest("button, summary"))?.blur();
    });
    for (const list of document.querySelectorAll("select")) {
      let isClicked = false;
      list.addEventListener("pointerdown", () => (isClicked = true));
      list.addEventListener("blur", () => (isClicked = false));
      list.addEventListener("change", () => isClicked && list.blur());
    }
    copies(byId("copy-link"), () => this.address());
  }

  /**
   * Starts on a new show, at the step that the address names.
   * @param {Show} show
   */
  load(show) {
    this.pause();
    this.show = show;
    this.slider.max = String(show.last);
    const end = this.endOf(addressed("step") ?? 0);
    this.move(Math.min(end, this.startOf(show.stepOf(end)) + (addressed("move") ?? Infinity)));
  }

  /**
   * The first picture of a step; one more than the last picture if there is no such step.
   * @param {number} step
   */
  startOf(step) {
    let [low, high] = [0, this.show.last + 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.show.stepOf(middle) < step) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** @param {number} step */
  endOf(step) {
    return Math.max(0, this.startOf(step + 1) - 1);
  }

  /** @param {1 | -1} way */
  stepBy(way) {
    const step = this.show.stepOf(this.picture);
    const unfinished = way > 0 && this.picture < this.endOf(step);
    this.seek(this.endOf(unfinished ? step : step + way));
  }

  /** @param {1 | -1} way */
  changeSpeed(way) {
    this.speed.selectedIndex = clamp(this.speed.selectedIndex + way, 0, this.speed.length - 1);
  }

  /** @param {number} picture */
  seek(picture) {
    this.pause();
    this.move(picture);
    if (!this.isDragged) this.remember();
  }

  /** @param {number} picture */
  move(picture) {
    const { last, stepOf, draw } = this.show;
    this.picture = clamp(picture, 0, last);
    const where = `Step ${stepOf(this.picture)} of ${stepOf(last)}`;
    this.slider.value = String(this.picture);
    this.slider.setAttribute("aria-valuetext", where);
    byId("step").textContent = where;
    this.onmove();
    draw(this.picture);
    // On a phone the score and the move list are off the screen while the board is on it.
    const [score, latest] = [byId("score").textContent, document.querySelector("#moves [aria-current]")?.textContent];
    byId("now").replaceChildren(...(score ? [make("b", "", `${byId("chart-title").textContent}: ${score}`), " ", latest ?? ""] : []));
  }

  toggle() {
    if (this.request) return this.seek(this.picture);
    if (this.picture === this.show.last) this.move(0);
    let before = performance.now();
    let [owed, noted] = [0, before];
    const tick = () => {
      const now = performance.now();
      // A hidden tab gets no frames, and should not leap ahead when it returns.
      owed += (Math.min(now - before, 250) / 1000) * this.show.pace * Number(this.speed.value);
      before = now;
      if (owed >= 1) this.move(this.picture + Math.floor(owed));
      owed %= 1;
      if (this.picture === this.show.last) return this.seek(this.picture);
      // For a reload. Browsers allow the address about three changes a second.
      if (now - noted > 400) {
        noted = now;
        this.remember();
      }
      this.show.glide?.(this.picture, owed);
      this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
    this.label("Pause");
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    this.label("Play");
  }

  /** @param {"Play" | "Pause"} action */
  label(action) {
    byId("play").setAttribute("aria-label", action);
    document.body.classList.toggle("playing", action === "Pause");
  }

  /** @param {Record<string, number | undefined>} changes to other parts of it than the step */
  address(changes = {}) {
    const step = this.show.stepOf(this.picture);
    const move = this.picture < this.endOf(step) ? this.picture - this.startOf(step) : undefined;
    return new URL(addressWith({ step, move, ...changes }), location.href).href;
  }

  /** @param {Record<string, number | undefined>} changes */
  remember(changes = {}) {
    try {
      history.replaceState(null, "", this.address(changes));
    } catch {
      // Safari refuses when a key is held down. The link button does not depend on this.
    }
  }
}

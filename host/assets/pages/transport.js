// Play, pause, scrub, step and speed, by mouse and keyboard, and the address that links to a step.

class Transport {
  constructor() {
    /** @type {Show} */
    this.show = { last: 0, pace: 1, stepOf: () => 0, draw: () => {} };
    this.picture = 0;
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
    document.addEventListener("keydown", (event) => {
      const { target, key } = event;
      // Space presses a control that was reached by keyboard, and a list has its own use for arrows.
      const pressed = key === " " && target instanceof Element && target.matches(":is(button, summary):not(.transport *)");
      const taken = pressed || target instanceof HTMLSelectElement;
      if (taken || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, key)) return;
      event.preventDefault();
      keys[key]();
    });
    // A control that was clicked gives the keyboard back, so that Space always plays.
    document.addEventListener("click", ({ target, detail }) => {
      if (detail > 0 && target instanceof Element) /** @type {HTMLElement | null} */ (target.closest("button, summary"))?.blur();
    });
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
    this.remember();
  }

  /** @param {number} picture */
  move(picture) {
    const { last, stepOf, draw } = this.show;
    this.picture = clamp(picture, 0, last);
    const where = `Step ${stepOf(this.picture)} of ${stepOf(last)}`;
    this.slider.value = String(this.picture);
    this.slider.setAttribute("aria-valuetext", where);
    byId("step").textContent = where;
    draw(this.picture);
  }

  toggle() {
    if (this.request) return this.seek(this.picture);
    if (this.picture === this.show.last) this.move(0);
    let before = performance.now();
    let owed = 0;
    const tick = () => {
      const now = performance.now();
      // A hidden tab gets no frames, and should not leap ahead when it returns.
      owed += (Math.min(now - before, 250) / 1000) * this.show.pace * Number(this.speed.value);
      before = now;
      if (owed >= 1) this.move(this.picture + Math.floor(owed));
      owed %= 1;
      if (this.picture === this.show.last) return this.seek(this.picture);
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

  address() {
    const parts = new URLSearchParams(location.hash.slice(1));
    const step = this.show.stepOf(this.picture);
    parts.set("step", String(step));
    if (this.picture < this.endOf(step)) parts.set("move", String(this.picture - this.startOf(step)));
    else parts.delete("move");
    return new URL(`#${parts}`, location.href).href;
  }

  remember() {
    try {
      history.replaceState(null, "", this.address());
    } catch {
      // Safari refuses when a key is held down. The link button does not depend on this.
    }
  }
}

// Unpacks the states that the referee computed. No rule of the game is known here.

const DEATH = 25;

/** Where every critter is, wound to any step. */
class WorldHistory {
  /** @param {World} world */
  constructor(world) {
    this.world = world;
    this.step = 0;
    this.spots = world.critters.map(([species, x, y, symbol]) => ({ species, x, y, symbol, diesAt: Infinity }));
    this.shifts = new Uint8Array(world.steps * this.spots.length);
    let next = 0;
    for (const sign of digits(world.changes)) {
      if (sign === DEATH) this.spots[next % this.spots.length].diesAt = Math.floor(next / this.spots.length) + 1;
      else this.shifts[next++] = sign;
    }
  }

  /**
   * How far a critter goes between this step and the next.
   * @param {number} step @param {number} critter
   */
  shift(step, critter) {
    const shift = this.shifts[step * this.spots.length + critter] ?? 12;
    return { dx: (shift % 5) - 2, dy: Math.floor(shift / 5) - 2 };
  }

  /** @param {number} step */
  wind(step) {
    const { width, height } = this.world;
    while (this.step !== step) {
      const way = Math.sign(step - this.step);
      const earlier = Math.min(this.step, this.step + way);
      this.spots.forEach((spot, critter) => {
        const { dx, dy } = this.shift(earlier, critter);
        spot.x = (spot.x + way * dx + width) % width;
        spot.y = (spot.y + way * dy + height) % height;
      });
      this.step += way;
    }
    return this.spots;
  }
}


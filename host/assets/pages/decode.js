// Unpacks the states that the referee computed. No rule of either game is known here.

const SIGNS = "!#$%&()*+,:;=>?@[]^{|}~/'`";
const SIGN = { fire: 15, capture: 16, tree: 17, death: 25 };
const TREE = { absent: 0, unburnt: 1, ignited: 2, burning: 3, burnt: 4, doused: 5 };

/** @param {string} code */
function digits(code) {
  const values = new Uint8Array(128);
  [...SIGNS].forEach((sign, value) => (values[sign.charCodeAt(0)] = value));
  return new TextEncoder().encode(code).map((byte) => values[byte]);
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

/** Where every critter is, wound to any step. */
class Film {
  /** @param {WorldReel} world */
  constructor(world) {
    this.world = world;
    this.step = 0;
    this.spots = world.critters.map(([species, x, y, symbol]) => ({ species, x, y, symbol, diesAt: Infinity }));
    this.shifts = new Uint8Array(world.steps * this.spots.length);
    let next = 0;
    for (const sign of digits(world.changes)) {
      if (sign === SIGN.death) this.spots[next % this.spots.length].diesAt = Math.floor(next / this.spots.length) + 1;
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

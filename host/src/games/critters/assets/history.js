// Unpacks the states that the referee computed, as `page.rs` and `diary.rs` packed them. No rule of the game is known here.

const FATE = { alone: 0, met: 1, died: 2 };
/** No move, and one in each direction. */
const MOVES = [[0, 0], [0, -1], [0, 1], [1, 0], [-1, 0]];
/** What a packed number is, as the first part of its context. */
const IN_WORLD = { shift: 0, fate: 1, gain: 2, falls: 3 };
const IN_DIARY = { gap: 0, other: 1, side: 2, rounds: 3, choices: 4 };

/** Where every critter is, wound to any step. */
class WorldHistory {
  /** @param {World} world */
  constructor(world) {
    this.world = world;
    this.step = 0;
    this.spots = world.critters.map(([species, x, y, symbol]) => ({ species, x, y, symbol, diesAt: Infinity }));
    /** For each critter and each step from 1: its shift, plus 25 times its fate. */
    this.changes = new Uint8Array(world.steps * this.spots.length);
    const packed = new Unpacker(world.changes);
    this.spots.forEach((spot, critter) => {
      let [shift, run, fate] = [0, 0, 0];
      for (let step = 1; step <= world.steps; step++) {
        const next = packed.next(IN_WORLD.shift, spot.species, shift, run, fate);
        run = next === shift ? Math.min(run, 4) + 1 : 0;
        shift = next;
        fate = packed.next(IN_WORLD.fate, spot.species, shift, fate);
        this.changes[critter * world.steps + step - 1] = shift + 25 * fate;
        if (fate === FATE.died) spot.diesAt = step;
      }
    });
  }

  /**
   * What a step did to a critter. One that the world does not have did nothing.
   * @param {number} step @param {number} critter
   */
  change(step, critter) {
    const { steps } = this.world;
    const change = step < 1 || step > steps ? 0 : this.changes[critter * steps + step - 1];
    const [first, second] = [MOVES[change % 5], MOVES[Math.floor(change / 5) % 5]];
    return { dx: first[0] + second[0], dy: first[1] + second[1], first, second, fate: Math.floor(change / 25) };
  }

  /**
   * How far a critter has come when `part` of a step is over. A wolf's two moves take half of it each.
   * @param {number} step @param {number} critter @param {number} part
   */
  way(step, critter, part) {
    const { first, second } = this.change(step, critter);
    const [early, late] = second === MOVES[0] ? [part, 0] : [Math.min(2 * part, 1), Math.max(2 * part - 1, 0)];
    return [0, 1].map((axis) => early * first[axis] + late * second[axis]);
  }

  /** @param {number} step */
  wind(step) {
    const { width, height } = this.world;
    while (this.step !== step) {
      const way = Math.sign(step - this.step);
      const later = Math.max(this.step, this.step + way);
      this.spots.forEach((spot, critter) => {
        const { dx, dy } = this.change(later, critter);
        spot.x = (spot.x + way * dx + width) % width;
        spot.y = (spot.y + way * dy + height) % height;
      });
      this.step += way;
    }
    return this.spots;
  }
}

/**
 * Each species' score at the start and after each step. It ends before the step of a forfeit.
 * @param {World} world
 */
function worldScores(world) {
  const packed = new Unpacker(world.scores);
  return world.species.map((_, species) => {
    let score = 0;
    const next = () => (score += packed.next(IN_WORLD.gain, species) * (packed.next(IN_WORLD.falls) ? -1 : 1));
    const forfeit = world.forfeits.find(({ who }) => who === species);
    return Array.from({ length: world.steps + 1 }, next).slice(0, forfeit && Math.min(forfeit.step, world.steps));
  });
}

/**
 * A critter's place among its species, from 0. A species' critters are numbered together.
 * @param {World} world @param {number} critter
 */
function placeInSpecies({ critters }, critter) {
  return critter - critters.findIndex(([species]) => species === critters[critter][0]);
}

/**
 * One critter's meetings in order, and the last step that they cover.
 * @param {World} world @param {number} critter
 */
function readDiary(world, critter) {
  const { code, until } = world.species[world.critters[critter][0]].diaries;
  const [packed, place] = [new Unpacker(code), placeInSpecies(world, critter)];
  /** @type {Meeting[]} */
  let meetings = [];
  for (let earlier = 0; earlier <= place && place < until.length; earlier++) {
    meetings = [];
    for (let step = 0, other = -1, gap; (gap = packed.next(IN_DIARY.gap)); ) {
      step += gap - 1;
      other = (packed.next(IN_DIARY.other) || other + 1) - 1;
      const isFirst = packed.next(IN_DIARY.side) === 0;
      let both = 4;
      const next = () => (both = packed.next(IN_DIARY.choices, world.critters[other][0], both));
      meetings.push({ step, other, isFirst, rounds: Array.from({ length: packed.next(IN_DIARY.rounds) }, next) });
    }
  }
  return { meetings, until: until[place] ?? 0 };
}


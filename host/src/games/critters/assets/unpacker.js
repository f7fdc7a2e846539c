// Reads the numbers that `packer.rs` packed. Each must be asked for in the context that it was given with.

/** @param {number} path @param {number} part */
function mix(path, part) {
  return Math.imul((((path << 13) | (path >>> 19)) ^ part) + 1, 0x9e3779b1);
}

class Unpacker {
  /** @param {string} code */
  constructor(code) {
    this.digits = digits(code);
    this.read = 0;
    this.offset = 0;
    this.range = 1;
    this.chances = new Uint16Array(2 ** 18).fill(2 ** 15);
    this.seen = new Uint8Array(2 ** 18);
    while (this.read < 6) this.widen();
  }

  /** @param {number[]} context */
  next(...context) {
    let [path, length, number] = [context.reduce(mix, 0), 0, 1];
    for (; this.bit(path >>> 14); length++) path = mix(path, 1);
    for (let bit = 0; length > 0; length--) {
      path = mix(path, bit);
      bit = this.bit(path >>> 14);
      number = 2 * number + bit;
    }
    return number - 1;
  }

  /** @param {number} slot */
  bit(slot) {
    const chance = this.chances[slot];
    const bound = Math.floor((this.range * chance) / 65536);
    const pace = this.seen[slot] + 2;
    const bit = Number(this.offset >= bound);
    this.seen[slot] = Math.min(120, pace - 1);
    this.chances[slot] += Math.trunc(((bit ? 0 : 65535) - chance) / pace);
    this.offset -= bit * bound;
    this.range = bit ? this.range - bound : bound;
    while (this.range < 26 ** 5) this.widen();
    return bit;
  }

  widen() {
    this.offset = 26 * this.offset + this.digits[this.read++];
    this.range *= 26;
  }
}


// The data that `page.rs` writes.

interface FireGame extends Notes {
  players: [offense: string, defense: string];
  states: string;
  ending: string;
}

/** The forest after one thing happened. Cells are numbered row by row. */
interface ForestState {
  step: number;
  trees: Uint8Array;
  /** The cells of the Pyromaniac (-1 once captured) and of the two fighters. */
  pieces: number[];
  /** The piece that just moved, or -1 at the start, after the fire has advanced, and at a forfeit. */
  mover: number;
}

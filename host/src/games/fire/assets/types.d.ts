// The data that `page.rs` writes.

interface FireGame {
  players: [offense: string, defense: string];
  states: string;
  ending: string;
  forfeits?: Fault[];
  printed?: Output[];
}

/** The forest after one thing happened. Cells are numbered row by row. */
interface ForestState {
  step: number;
  trees: Uint8Array;
  /** The cells of the Pyromaniac (-1 once captured) and of the two fighters. */
  pieces: number[];
  /** The piece that just moved, or -1 at the start and after the fire has advanced. */
  mover: number;
}

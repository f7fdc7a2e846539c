// The data that `played.rs` writes.

interface CustomGame extends Notes {
  players: [first: string, second: string];
  /** The start, and then one for each move. */
  frames: CustomFrame[];
  ending: string;
}

/** How a picture differs from the one before. */
interface CustomChange {
  cells: [x: number, y: number, symbol: string, colour: number][];
  captions?: string[];
}

/** A move, and the change that a spectator sees. */
interface CustomFrame extends CustomChange {
  /** This and the score are left out where they are zero. */
  side?: 0 | 1;
  move: string;
  score?: [first: number, second: number];
  /** Each side's change, unless both are the spectator's. */
  views?: [first: CustomChange, second: CustomChange];
}

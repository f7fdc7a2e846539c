// The data that `played.rs` writes.

interface CustomGame extends Notes {
  players: [first: string, second: string];
  /** The start, and then one for each move. */
  frames: CustomFrame[];
  ending: string;
}

/** How a picture differs from the one before. */
interface CustomFrame {
  /** This and the score are left out where they are zero. */
  side?: 0 | 1;
  move: string;
  score?: [first: number, second: number];
  cells: [x: number, y: number, symbol: string, colour: number][];
  captions?: string[];
}

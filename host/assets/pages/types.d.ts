// The data that the host writes into pages. `src/views/reel.rs` is the other side of it.

/** A side or a species, a step, and what was printed in it. */
type Output = [who: number, step: number, text: string];

interface Fault {
  who: number;
  step: number;
  text: string;
  attempt: [x: number, y: number, flag: boolean] | null;
}

interface FireGame {
  players: [offense: string, defense: string];
  states: string;
  ending: string;
  forfeits?: Fault[];
  printed?: Output[];
}

interface Round {
  round: number;
  games: FireGame[];
  verdict: string | null;
  command?: string;
}

interface FireReel {
  kind: "fire";
  rounds: Round[];
}

interface WorldReel {
  kind: "critters";
  variety: "simple" | "complex";
  width: number;
  height: number;
  steps: number;
  species: { owner: string; kind: string; gains: number[] }[];
  critters: [species: number, x: number, y: number, symbol: string][];
  changes: string;
  forfeits: Fault[];
  printed: Output[];
  command: string | null;
}

type Reel = FireReel | WorldReel;

/** The forest after one thing happened. Cells are numbered row by row. */
interface ForestState {
  step: number;
  trees: Uint8Array;
  /** The cells of the Pyromaniac (-1 once captured) and of the two fighters. */
  pieces: number[];
  /** The piece that just moved, or -1 at the start and after the fire has advanced. */
  mover: number;
}

interface Series {
  colour: string;
  values: number[];
}

/** What the playback controls drive: pictures numbered from 0, each belonging to a step. */
interface Show {
  last: number;
  /** Pictures a second, at normal speed. */
  pace: number;
  stepOf(picture: number): number;
  draw(picture: number): void;
  /** Draws the way to the next picture, `part` of it done. */
  glide?(picture: number, part: number): void;
}

/** What the front page draws. `src/views/site/front.rs` is the other side of it. */
interface Overview {
  /** Best first. */
  players: { name: string; address: string; burned: [offense: number, defense: number] | null }[];
  mapped: number;
  meetings: [a: number, b: number, aWon: number, bWon: number, drawn: number, bouts: number, firstBout: number][];
  per_file: number | null;
}

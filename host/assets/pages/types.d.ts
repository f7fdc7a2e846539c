// The data that the host writes into pages. `src/game/page.rs` is the other side of it.

/** A player, a step, what was printed in it, and for which of its pieces. */
type Output = [who: number, step: number, text: string, piece: string | null];

/** A text that a player put on a cell. A fighter's or a critter's has its number, and any other 0. */
type Mark = [who: number, step: number, by: number, x: number, y: number, text: string];

/** A player, and the first and the last step from which its output may be missing. */
type Dropped = [who: number, first: number, last: number];

interface Fault {
  who: number;
  step: number;
  text: string;
  attempt: [x: number, y: number, flag: boolean] | null;
  /** Which of a species' critters, from 1. */
  by?: number;
}

/** A match-up, the one game of it that could be played, or a heat. */
interface Round<Game> {
  round: number;
  games: Game[];
  verdict: string | null;
  /** Who lost the match-up, and each of its games if one alone can be lost. */
  losers?: string[];
  beaten?: (string | null)[];
  /** The result of all the rounds, on the last of several. */
  overall?: string;
  seed?: number;
  command?: string;
}

/** What the shell reads of a game. A game of a match-up names its two sides. */
interface Notes {
  players?: [first: string, second: string];
  forfeits?: Fault[];
  printed?: Output[];
  marks?: Mark[];
  dropped?: Dropped[];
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
  /** Turns to the piece that made a forfeit. */
  blame?(fault: Fault): void;
  /** Draws the way to the next picture, `part` of it done. */
  glide?(picture: number, part: number): void;
}

/** What the front page draws. `src/site/front.rs` is the other side of it. */
interface Overview {
  /** Best first. */
  players: { name: string; address: string; anchor: string; sides: [first: number, second: number] | null }[];
  mapped: number;
  meetings: [a: number, b: number, aWon: number, bWon: number, drawn: number, bouts: number][];
  /** The replay page, if two players meet in just one match-up. */
  replay: string | null;
}

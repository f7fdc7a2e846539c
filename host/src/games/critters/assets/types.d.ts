// The data that `page.rs` writes, and what `history.js` unpacks from it.

interface World extends Notes {
  variety: "simple" | "complex";
  width: number;
  height: number;
  steps: number;
  /** A round's dollars, by one's own choice and then the other's. Choice 0 is to cooperate. */
  payoffs: number[][];
  species: { owner: string; kind: string; meetings: Totals[]; diaries: { code: string; until: number[] } }[];
  critters: [species: number, x: number, y: number, symbol: string][];
  changes: string;
  scores: string;
  forfeits: Fault[];
  printed: Output[];
  marks: Mark[];
  dropped: Dropped[];
}

/** All of one species' meetings with another. It wins dollars or fights. */
type Totals = [meetings: number, won: number, choices: number, cooperated: number];

/** A meeting, as one of its two critters saw it. */
interface Meeting {
  step: number;
  other: number;
  /** Whether it was a Dilemma's mover, or a fight's survivor. */
  isFirst: boolean;
  /** Twice its own choice, plus the other's. */
  rounds: number[];
}

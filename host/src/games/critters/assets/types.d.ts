// The data that `page.rs` writes.

interface World extends Sides {
  variety: "simple" | "complex";
  width: number;
  height: number;
  steps: number;
  species: { owner: string; kind: string; gains: number[] }[];
  critters: [species: number, x: number, y: number, symbol: string][];
  changes: string;
  forfeits: Fault[];
  printed: Output[];
}

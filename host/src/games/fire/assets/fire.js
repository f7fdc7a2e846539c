// The replay of forest-fire games: the score, the move list and any forfeit.

const SIDES = ["Offense", "Defense"];
const PIECES = ["Pyromaniac", "Fighter 1", "Fighter 2"];

/** @param {ForestState} state @param {number} tree */
function treesIn(state, tree) {
  return state.trees.reduce((sum, one) => sum + Number(one === tree), 0);
}

/**
 * Puts into words how a state differs from the one before.
 * @param {ForestState} before @param {ForestState} after
 */
function describe(before, after) {
  const { mover } = after;
  if (mover < 0) {
    const [caught, burning] = [treesIn(after, TREE.ignited), treesIn(after, TREE.burning)];
    if (caught) return `Fire spreads to ${count(caught, "tree")}`;
    return burning ? `${count(burning, "tree")} burning` : "Nothing is burning";
  }
  const cell = after.pieces[mover];
  let verb = "waits on";
  if (before.pieces[0] >= 0 && after.pieces[0] < 0) verb = "captures the Pyromaniac on";
  else if (before.pieces[mover] !== cell) verb = "moves to";
  else if (before.trees[cell] !== after.trees[cell]) verb = mover ? "douses" : "ignites";
  return `${PIECES[mover]} ${verb} ${cellName(cell)}`;
}

/** @param {FireGame} game @param {Transport} transport */
function showFire(game, transport) {
  const states = forestStates(game.states);
  const faults = game.forfeits ?? [];
  // A forfeit has a picture of its own: the board that was shown to the one who forfeited.
  if (faults.length > 0) states.push({ ...states[states.length - 1], mover: -1 });
  const last = states.length - 1;
  const trees = 64 - treesIn(states[0], TREE.absent);

  showSides(game.players, SIDES);
  // A move's picture shows its outcome. The board that its strategy was shown is the one before.
  const mover = () => PIECES[states[transport.picture].mover];
  const shown = () => boardPicture(states[transport.picture - Number(Boolean(mover()))]);
  copies(byId("copy-board"), shown, () => (mover() ? `Copied what ${mover()} saw` : "Copied"));

  const burned = /** @type {number[]} */ ([]);
  for (const state of states) burned[state.step] = treesIn(state, TREE.burnt);
  byId("chart-title").textContent = "Trees burned";
  const series = [{ colour: "var(--first)", values: burned }];
  const cursor = lineChart(byId("chart"), series, burned.length - 1, trees, (step) => transport.seek(transport.endOf(step)));
  const forest = new Forest(byId("forest"));
  const moves = new MoveList(game, SIDES.map((side, who) => `${game.players[who]} (${side})`), transport, (picture) => {
    if (picture === last && faults.length > 0) return ["fault", faultLines(faults)];
    const state = states[picture];
    return [["muted", "first", "second", "second"][state.mover + 1], picture ? describe(states[picture - 1], state) : "The start"];
  });
  const attempt = faults.find((fault) => fault.attempt)?.attempt ?? null;

  transport.load({
    last,
    pace: 12,
    stepOf: (picture) => states[picture].step,
    draw(picture) {
      const state = states[picture];
      forest.draw(state, picture === last ? attempt : null);
      byId("score").textContent = `${treesIn(state, TREE.burnt)} of ${trees}`;
      byId("picture").textContent = boardPicture(state);
      cursor(state.step);
      moves.point(picture);
    },
  });
}

startReplay(showFire);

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

/**
 * Readies "Copy board for a test": the board that one piece's strategy was shown in this step. Unless another is
 * chosen, that piece is the viewer's. Returns the function that brings it up to date.
 * @param {FireGame} game @param {ForestState[]} states without a forfeit's own picture @param {Transport} transport
 */
function offerBoard(game, states, transport) {
  const side = game.players[0] === game.players[1] ? -1 : game.players.indexOf(viewer());
  /** @type {number | undefined} */
  let chosen;
  const update = () => {
    const { step, mover } = states[Math.min(transport.picture, states.length - 1)];
    const before = (/** @type {number} */ piece) => states.filter((one) => one.step === step && one.mover < piece).at(-1) ?? states[0];
    const acting = transport.picture < states.length ? Math.max(mover, 0) : Math.min(mover + 1, 2);
    const least = before(0).pieces[0] < 0 ? 1 : 0;
    const piece = Math.max(least, chosen ?? [acting, 0, Math.max(acting, 1)][side + 1]);
    const list = offer("whose", PIECES.map((name, index) => `as ${name} (${game.players[Math.min(index, 1)]}) saw it`), piece);
    list.onchange = () => {
      chosen = list.selectedIndex;
      update();
    };
    return boardPicture(before(piece)) + (piece ? `\n${PIECES[piece]} to move` : "");
  };
  copies(byId("copy-board"), update);
  return update;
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
  const showWhose = offerBoard(game, states.slice(0, faults.length > 0 ? -1 : undefined), transport);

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
      const moved = picture === last ? PIECES.length : state.mover + 1;
      forest.showMarks(game.marks?.filter(([, step, by]) => step === state.step && by < moved) ?? []);
      byId("score").textContent = `${treesIn(state, TREE.burnt)} of ${trees}`;
      byId("picture").textContent = boardPicture(state);
      showWhose();
      cursor(state.step);
      moves.point(picture);
    },
  });
}

startReplay(showFire);

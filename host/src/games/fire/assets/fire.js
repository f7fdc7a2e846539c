// The replay of forest-fire games: the score, the move list and any forfeit.

const SIDES = ["Offense", "Defense"];
const PIECES = ["Pyromaniac", "Fighter 1", "Fighter 2"];
/** How many steps the move list holds at once. */
const LISTED_STEPS = 250;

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

/** Every step's moves, with what each plugin printed beside them. */
class MoveList {
  /** @param {FireGame} game @param {ForestState[]} states @param {Transport} transport */
  constructor(game, states, transport) {
    this.game = game;
    this.states = states;
    this.transport = transport;
    this.list = byId("moves");
    this.page = -1;
    /** @type {Map<number, HTMLElement>} */
    this.rows = new Map();
  }

  /** @param {number} step */
  entry(step) {
    const { game, states, transport } = this;
    const body = make("div", "");
    for (let picture = transport.startOf(step); states[picture]?.step === step; picture++) {
      const { mover } = states[picture];
      const words = picture ? describe(states[picture - 1], states[picture]) : "The start";
      const row = make("button", `move ${["fire", "offense", "defense", "defense"][mover + 1]}`, words);
      row.tabIndex = -1;
      row.onclick = () => transport.seek(picture);
      this.rows.set(picture, body.appendChild(row));
    }
    SIDES.forEach((side, who) => body.append(...printedIn(game.printed ?? [], who, step, `${game.players[who]} (${side})`)));
    if (step === states[states.length - 1].step) {
      const faults = (game.forfeits ?? []).map((fault) => make("p", "fault", `✕ ${fault.text.split("\n")[0]}`));
      body.append(...faults, make("p", "ending", game.ending));
    }
    return make("li", "", make("span", "number", String(step)), body);
  }

  /** @param {number} picture */
  point(picture) {
    const page = Math.floor(this.states[picture].step / LISTED_STEPS);
    if (page !== this.page) {
      this.page = page;
      this.rows.clear();
      const length = Math.min(LISTED_STEPS, this.states[this.states.length - 1].step + 1 - page * LISTED_STEPS);
      this.list.replaceChildren(...Array.from({ length }, (_, index) => this.entry(page * LISTED_STEPS + index)));
    }
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = this.rows.get(picture);
    row?.setAttribute("aria-current", "step");
    const entry = row?.closest("li");
    if (entry) this.list.scrollTop = entry.offsetTop - Math.max(0, (this.list.clientHeight - entry.offsetHeight) / 2);
  }
}

/** @param {FireGame} game @param {Transport} transport */
function showFire(game, transport) {
  const [offense, defense] = game.players;
  const states = forestStates(game.states);
  const last = states.length - 1;
  const trees = 64 - treesIn(states[0], TREE.absent);

  document.title = `${offense} against ${defense} · Matchbox`;
  const player = (/** @type {number} */ who) =>
    make("span", `player ${["first", "second"][who]}`, game.players[who], " ", make("small", "", SIDES[who]));
  byId("title").replaceChildren(player(0), make("span", "versus", " against "), player(1));
  copies(byId("copy-board"), () => byId("picture").textContent ?? "");
  showFaults(game.forfeits ?? [], () => transport.seek(last));

  const burned = /** @type {number[]} */ ([]);
  for (const state of states) burned[state.step] = treesIn(state, TREE.burnt);
  byId("chart-title").textContent = "Trees burned";
  const series = [{ colour: "var(--first)", values: burned }];
  const cursor = lineChart(byId("chart"), series, trees, (step) => transport.seek(transport.endOf(step)));
  const forest = new Forest(byId("forest"));
  const moves = new MoveList(game, states, transport);
  const attempt = game.forfeits?.find((fault) => fault.attempt)?.attempt ?? null;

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

// The replay of forest-fire games: the choice of game, the score, the move list and any forfeit.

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

/** @param {FireReel} reel @param {Transport} transport */
function showFire(reel, transport) {
  const games = reel.rounds.flatMap((round) => round.games.map((game) => ({ round, game })));
  const chosen = clamp((addressed("game") ?? 1) - 1, 0, games.length - 1);
  const { round, game } = games[chosen];
  const [offense, defense] = game.players;
  const states = forestStates(game.states);
  const last = states.length - 1;
  const trees = 64 - treesIn(states[0], TREE.absent);

  document.title = `${offense} against ${defense} · Matchbox`;
  const player = (/** @type {number} */ who) =>
    make("span", `player ${SIDES[who].toLowerCase()}`, game.players[who], " ", make("small", "", SIDES[who]));
  byId("title").replaceChildren(player(0), make("span", "versus", " against "), player(1));
  byId("subtitle").textContent = round.verdict ?? "";
  offerGames(reel, round, game);
  showCommand(round.command);
  showFaults(game.forfeits ?? [], () => transport.seek(last));

  const burned = /** @type {number[]} */ ([]);
  for (const state of states) burned[state.step] = treesIn(state, TREE.burnt);
  byId("chart-title").textContent = "Trees burned";
  const series = [{ colour: "var(--offense)", values: burned }];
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

/**
 * Links to the games of this match-up, and a list of the other match-ups.
 * @param {FireReel} reel @param {Round} round @param {FireGame} current
 */
function offerGames({ rounds }, round, current) {
  let number = 1;
  const firsts = rounds.map(({ games }) => (number += games.length) - games.length);
  const address = (/** @type {number} */ game) => {
    const parts = new URLSearchParams(location.hash.slice(1));
    parts.delete("step");
    parts.delete("move");
    parts.set("game", String(game));
    return `#${parts}`;
  };
  const links = round.games.map((game, index) => {
    const link = make("a", "", `Game ${index + 1}`, make("small", "", `${game.players[0]} attacks`));
    link.href = address(firsts[rounds.indexOf(round)] + index);
    if (game === current) link.setAttribute("aria-current", "page");
    return link;
  });
  const list = make("select", "");
  list.setAttribute("aria-label", "Round");
  rounds.forEach((one, index) => list.add(new Option(`Round ${one.round}`, String(firsts[index]), false, one === round)));
  list.onchange = () => (location.hash = address(Number(list.value)));
  byId("games").replaceChildren(...(rounds.length > 1 ? [list] : []), ...links);
}

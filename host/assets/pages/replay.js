// The shell of the replay page: picks the game to show, and holds what all games' replays share.

const SIGNS = "!#$%&()*+,:;=>?@[]^{|}~/'`";

/** @param {string} code */
function digits(code) {
  const values = new Uint8Array(128);
  [...SIGNS].forEach((sign, value) => (values[sign.charCodeAt(0)] = value));
  return new TextEncoder().encode(code).map((byte) => values[byte]);
}

/**
 * What one player printed in one step, under its name; nothing if it was silent.
 * @param {Output[]} printed @param {number} who @param {number} step @param {string} name
 */
function printedIn(printed, who, step, name) {
  const text = printed.filter((output) => output[0] === who && output[1] === step).map((output) => output[2]).join("");
  return text ? [make("figure", "printed", make("figcaption", "", `${name} printed`), make("pre", "", text.trimEnd()))] : [];
}

/** @param {Fault[]} faults @param {(fault: Fault) => void} visit */
function showFaults(faults, visit) {
  const notices = faults.map((fault) => {
    const [what, ...advice] = fault.text.split("\n");
    const button = make("button", "", "Show me");
    button.onclick = () => visit(fault);
    return make("div", "forfeit", make("p", "", make("b", "", what), "\n", advice.join("\n")), button);
  });
  byId("forfeits").replaceChildren(...notices);
}

/**
 * Links to the games of this match-up, and a list of the other match-ups.
 * @param {Round<Sides>[]} rounds @param {Round<Sides>} round @param {Sides} current
 */
function offerGames(rounds, round, current) {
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
    const link = make("a", "", `Game ${index + 1}`, make("small", "", `${game.players?.[0]} first`));
    link.href = address(firsts[rounds.indexOf(round)] + index);
    if (game === current) link.setAttribute("aria-current", "page");
    return link;
  });
  const list = make("select", "");
  list.setAttribute("aria-label", "Round");
  rounds.forEach((one, index) => list.add(new Option(`Round ${one.round}`, String(firsts[index]), false, one === round)));
  list.onchange = () => (location.hash = address(Number(list.value)));
  byId("games").replaceChildren(...(rounds.length > 1 ? [list] : []), ...(current.players ? links : []));
}

/**
 * Each game's script ends by calling this.
 * @template {Sides} Game
 * @param {(game: Game, transport: Transport) => void} show
 */
function startReplay(show) {
  const transport = new Transport();
  const follow = async () => {
    const rounds = await findRounds();
    const games = rounds.flatMap((round) => round.games.map((game) => ({ round, game })));
    document.body.classList.toggle("found", games.length > 0);
    if (games.length === 0) return;
    const { round, game } = games[clamp((addressed("game") ?? 1) - 1, 0, games.length - 1)];
    byId("subtitle").textContent = round.verdict ?? "";
    byId("again").hidden = !round.command;
    byId("command").textContent = round.command ?? "";
    offerGames(rounds, round, game);
    show(game, transport);
  };
  window.addEventListener("hashchange", follow);
  follow();
}


// The shell of the replay page: picks the game to show, and holds what all games' replays share.

const DIGITS = "!#$%&()*+,:;=>?@[]^{|}~/'`";

/** @param {string} code */
function digits(code) {
  const values = new Uint8Array(128);
  [...DIGITS].forEach((digit, value) => (values[digit.charCodeAt(0)] = value));
  return new TextEncoder().encode(code).map((byte) => values[byte]);
}

/**
 * What each player printed in one step, or that it was dropped; nothing for one that was silent.
 * @param {Notes} game @param {string[]} names @param {number} step
 */
function printedIn({ printed = [], dropped = [] }, names, step) {
  return names.flatMap((name, who) => {
    const own = printed.filter((output) => output[0] === who && output[1] === step);
    const isCut = dropped.some(([player, first, last]) => player === who && first <= step && step <= last);
    const pieces = own.length || !isCut ? new Set(own.map((output) => output[3])) : [null];
    return [...pieces].map((piece) => {
      const text = own.filter((output) => output[3] === piece).map((output) => output[2]).join("");
      const caption = make("figcaption", "", `${name} printed`, isCut ? " too much to keep. Output was dropped here." : piece ? ` as ${piece}` : "");
      return make("figure", "printed", caption, text && make("pre", "", text.trimEnd()));
    });
  });
}

/**
 * Writes a player's mark into a drawing, in its side's colour. Pointing at it shows the whole of a long one.
 * @param {Element} parent @param {Mark} mark @param {{x: number, y: number}} place
 */
function drawMark(parent, [who, , , , , text], place) {
  const words = shape(parent, "text", { ...place, class: `mark ${["first", "second"][who]}` }, text.length > 7 ? `${text.slice(0, 6)}…` : text);
  shape(words, "title", {}, text);
}

/**
 * What went wrong for the viewer in a game: "forfeit", "lost" or nothing. Anyone's forfeit counts if the viewer did not play.
 * @param {Round<Notes>} round @param {Notes} game
 */
function mishap(round, game) {
  const own = game.players?.indexOf(viewer()) ?? -1;
  const faults = game.forfeits ?? [];
  if (faults.some(({ who }) => own < 0 || game.players?.[who] === viewer())) return "forfeit";
  if (faults.length > 0) return "walkover";
  return round.beaten?.[round.games.indexOf(game)] === viewer() ? "lost" : "";
}

/**
 * The same for a whole round, as it follows the round's name in a list.
 * @param {Round<Notes>} round
 */
function mishaps(round) {
  const all = round.games.map((game) => mishap(round, game));
  const word = all.includes("forfeit") ? "✕ forfeit" : round.losers?.includes(viewer()) ? "lost" : all.includes("walkover") ? "walkover" : "";
  return word && ` · ${word}`;
}

/**
 * The place of the game to show: that which the address names, or else the first in which something went wrong.
 * @param {{round: Round<Notes>, game: Notes}[]} games
 */
function chooseGame(games) {
  const named = addressed("game") ?? (addressed("step") !== undefined || addressed("hold") ? 1 : undefined);
  if (named !== undefined) return clamp(named - 1, 0, games.length - 1);
  const first = (/** @type {string} */ word, onlyLosses = false) =>
    games.findIndex(({ round, game }) => mishap(round, game) === word && (!onlyLosses || round.losers?.includes(viewer())));
  const place = [first("forfeit"), first("lost", true), first("", true), first("walkover")].find((one) => one >= 0) ?? 0;
  if (place > 0) history.replaceState(null, "", addressWith({ game: place + 1 }));
  return place;
}

/**
 * Links to the games of this match-up, and a list of the other match-ups. The controls themselves
 * stay in the page, so that they keep the keyboard's focus.
 * @param {Round<Notes>[]} rounds @param {Round<Notes>} round @param {Notes} current
 */
function offerGames(rounds, round, current) {
  const isHeld = Boolean(addressed("hold"));
  let number = 1;
  const firsts = rounds.map(({ games }) => (number += games.length) - games.length);
  const address = (/** @type {number} */ game) => addressWith({ game, step: undefined, move: undefined, follow: undefined, view: undefined });
  byId("games").querySelectorAll("a").forEach((link, index) => {
    const game = round.games[index];
    link.hidden = !game?.players;
    link.href = address(firsts[rounds.indexOf(round)] + index);
    const word = game && !isHeld ? mishap(round, game) : "";
    const flag = word ? make("span", word === "walkover" ? "flag muted" : "flag", word === "forfeit" ? " ✕ forfeit" : ` ${word}`) : "";
    link.replaceChildren(`Game ${index + 1}`, flag, make("small", "", `${game?.players?.[0] ?? ""} first`));
    if (game === current) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  });
  // The match-ups of a competition each have a seed of their own, and so are all a first round.
  const isNumbered = new Set(rounds.map((one) => one.round)).size === rounds.length;
  const labels = rounds.map((one, index) => (isNumbered ? `Round ${one.round}` : `${index + 1}. ${one.games[0].players?.join(" against ")}`));
  const list = offer("round", labels.map((label, index) => label + (isHeld ? "" : mishaps(rounds[index]))), rounds.indexOf(round));
  list.hidden = rounds.length < 2;
  list.onchange = () => {
    const chosen = rounds[list.selectedIndex];
    const forfeit = isHeld ? -1 : chosen.games.findIndex((game) => mishap(chosen, game) === "forfeit");
    location.hash = address(firsts[list.selectedIndex] + Math.max(forfeit, 0));
  };
}

/**
 * Each game's script ends by calling this.
 * @template {Notes} Game
 * @param {(game: Game, transport: Transport) => void} show
 */
function startReplay(show) {
  const transport = new Transport();
  const follow = async () => {
    const rounds = await findRounds();
    const games = rounds.flatMap((round) => round.games.map((game) => ({ round, game })));
    document.body.classList.toggle("found", games.length > 0);
    transport.pause();
    if (games.length === 0) return;
    settleHolding();
    const { round, game } = games[chooseGame(games)];
    byId("subtitle").textContent = "";
    byId("seed").textContent = round.seed === undefined ? "" : `Seed ${round.seed}.`;
    byId("again").hidden = !round.command;
    byId("command").textContent = round.command ?? "";
    offerGames(rounds, round, game);
    transport.onmove = showResult(rounds, round, game, transport);
    show(game, transport);
  };
  window.addEventListener("hashchange", follow);
  follow();
}


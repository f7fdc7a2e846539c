// Finds the rounds that the replay page shows: its own, or on a site those that its address names.
// `src/site/links.rs` makes those addresses, and `games.rs` beside it the files.

/**
 * @typedef {object} SiteBout A match-up or a heat, in one of a site's files of games.
 * @property {string} key Its players and round.
 * @property {number} id Changes when it is played again.
 * @property {string} [stage] Of the playoff.
 * @property {Round<any>[]} rounds
 * @property {boolean} [isNewerThanLink]
 */

/** @type {Map<string, SiteBout>} */
const siteBouts = new Map();
/** The site's edition, and the first key in each of its files. */
let directory = { edition: "", firsts: /** @type {string[]} */ ([]) };

// A site's files are scripts that call these two, since `file://` allows no other way to load one.

/** @param {typeof directory} latest */
function receiveDirectory(latest) {
  directory = latest;
}

/** @param {SiteBout[]} bouts */
function receiveGames(bouts) {
  bouts.forEach((bout) => siteBouts.set(bout.key, bout));
}

/**
 * Resolves to whether it could.
 * @param {string} address @returns {Promise<boolean>}
 */
function loadScript(address) {
  return new Promise((settle) => {
    const script = make("script", "");
    script.src = address;
    script.onload = () => settle(true);
    script.onerror = () => settle(false);
    document.head.append(script);
  });
}

/**
 * Loads the file that would hold this key, and resolves to whether that went well.
 * @param {string} key
 */
async function loadFileOf(key) {
  // The directory is never a cached copy, so it tells whether this page is one.
  if (!(await loadScript(`games/directory.js?${Date.now()}`))) return false;
  const { edition, firsts } = directory;
  if (edition !== document.body.dataset.edition && location.search !== `?${edition}`) {
    location.replace(`?${edition}${location.hash}`);
    // This page is on its way out, and should show nothing meanwhile.
    await new Promise(() => {});
  }
  const file = firsts.indexOf(firsts.filter((first) => first <= key).sort().pop() ?? "");
  return file < 0 || loadScript(`games/${file}.js?${edition}`);
}

/**
 * Says in the header which part of the competition this is, and whether the link meant another game.
 * @param {SiteBout} bout
 */
function introduce({ stage, isNewerThanLink }) {
  const bracket = make("a", "", "Bracket");
  bracket.href = `index.html?${directory.edition}#playoff`;
  const trail = make("span", "", "/ ", ...(stage ? [bracket, " / "] : []), make("b", "", stage ?? `Round ${addressed("round")}`));
  document.querySelector(".brand")?.append(Object.assign(trail, { id: "occasion" }));
  const notice = make("p", "", "This game has been played again since the link was made. This is the new one.");
  if (isNewerThanLink) byId("title").before(Object.assign(notice, { id: "played-again" }));
}

/** The player whom this page is for, if any. */
function viewer() {
  return new URLSearchParams(location.hash.slice(1)).get("as") ?? document.body.dataset.viewer ?? "";
}

/** @param {string} title @param {string} advice */
function explainAbsence(title, advice) {
  document.title = `${title} · Matchbox`;
  byId("title").textContent = title;
  byId("subtitle").textContent = advice;
  return [];
}

/**
 * If there are none, the page says why.
 * @returns {Promise<Round<any>[]>}
 */
async function findRounds() {
  const own = document.getElementById("rounds")?.textContent;
  if (own) return JSON.parse(own);
  const parts = new URLSearchParams(location.hash.slice(1));
  const kind = parts.has("playoff") ? "playoff" : "round";
  const key = `${parts.get("players")} ${kind} ${addressed(kind)}`;
  const isLoaded = !parts.has("players") || siteBouts.has(key) || (await loadFileOf(key));
  const bout = siteBouts.get(key);
  document.querySelectorAll("#occasion, #played-again").forEach((earlier) => earlier.remove());
  if (!isLoaded) return explainAbsence("The game could not be loaded", "Reload the page. If that does not help, tell the instructor that the site is incomplete.");
  if (!parts.has("players")) return explainAbsence("There is no such game", "This link is cut short, or is from an earlier version of the site. Find the game from the standings.");
  if (!bout) return explainAbsence("This game is no longer on the site", "The standings have been made again since the link was. Find its players' games from the standings.");
  bout.isNewerThanLink ||= (addressed("id") ?? bout.id) !== bout.id;
  // From here on the address means this game, for a reload or a copied link.
  if (addressed("id") !== bout.id) {
    parts.set("id", String(bout.id));
    history.replaceState(null, "", `#${parts}`);
  }
  introduce(bout);
  return bout.rounds;
}

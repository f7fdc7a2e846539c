// Finds the rounds that the replay page shows: its own, or on a site those that its address names.
// `src/site/links.rs` makes those addresses, and `games.rs` beside it the files.

/**
 * @typedef {object} SiteBout A match-up or a heat, in one of a site's files of games.
 * @property {string} key Its players and round.
 * @property {number} id Tells it from others with its key: one that was played before it, or by a later version.
 * @property {string} [stage] Of the playoff.
 * @property {string} [note] On whom it counts for.
 * @property {boolean} [newer] Whether it is of files that came after the freeze.
 * @property {number} [age] Set if no page links to it any more.
 * @property {Round<any>[]} rounds
 * @property {boolean} [isNewerThanLink]
 */

/** By key and id, in the order of their files. @type {Map<string, SiteBout>} */
const siteBouts = new Map();
/** The site's edition, and the first key in each of its files of present games and of old ones. */
let directory = { edition: "", firsts: /** @type {string[]} */ ([]), olds: /** @type {string[]} */ ([]) };

// A site's files are scripts that call these two, since `file://` allows no other way to load one.

/** @param {typeof directory} latest */
function receiveDirectory(latest) {
  directory = latest;
}

/** @param {SiteBout[]} bouts */
function receiveGames(bouts) {
  bouts.forEach((bout) => siteBouts.set(`${bout.key} ${bout.id}`, bout));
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
 * Loads the files that could hold this bout until one does, and resolves to whether that went well.
 * @param {string} key @param {number | undefined} id
 */
async function loadFilesOf(key, id) {
  // The directory is never a cached copy, so it tells whether this page is one.
  if (!(await loadScript(`games/directory.js?${Date.now()}`))) return false;
  const { edition, firsts, olds } = directory;
  if (edition !== document.body.dataset.edition && location.search !== `?${edition}`) {
    location.replace(`?${edition}${location.hash}`);
    // This page is on its way out, and should show nothing meanwhile.
    await new Promise(() => {});
  }
  for (const [prefix, keys] of Object.entries({ "": firsts, "old-": olds })) {
    const before = keys.lastIndexOf(keys.filter((first) => first < key).sort().pop() ?? "");
    for (const file of [...keys.keys()].filter((one) => keys[one] === key).concat(before < 0 ? [] : before)) {
      if (siteBouts.has(`${key} ${id}`) || (id === undefined && prefix)) return true;
      if (!(await loadScript(`games/${prefix}${file}.js?${edition}`))) return false;
    }
  }
  return true;
}

/**
 * The bout with this key that counts in the standings, if it has been loaded.
 * @param {string} key
 */
function presentBout(key) {
  const all = [...siteBouts.values()].filter((bout) => bout.key === key && !bout.age);
  return all.find((bout) => !bout.newer) ?? all[0];
}

/**
 * Says in the header which part of the competition this is, and whom it counts for.
 * @param {SiteBout} bout
 */
function introduce({ key, stage, note, age, isNewerThanLink }) {
  const bracket = make("a", "", "Bracket");
  bracket.href = `index.html?${directory.edition}#playoff`;
  const trail = make("span", "", "/ ", ...(stage ? [bracket, " / "] : []), make("b", "", stage ?? `Round ${addressed("round")}`));
  document.querySelector(".brand")?.append(Object.assign(trail, { id: "occasion" }));
  const newer = age && note ? presentBout(key) : undefined;
  const link = newer ? Object.assign(make("a", "", "See the one that does"), { href: addressWith({ id: newer.id, step: undefined, move: undefined }) }) : "";
  const words = [isNewerThanLink ? "This game has been played again since the link was made. This is the new one." : "", note ?? ""].join(" ").trim();
  byId("played-again").replaceChildren(words, " ", link);
  byId("played-again").hidden = !words;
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
  const [key, id] = [`${parts.get("players")} ${kind} ${addressed(kind)}`, addressed("id")];
  const isLoaded = !parts.has("players") || siteBouts.has(`${key} ${id}`) || (await loadFilesOf(key, id));
  const bout = siteBouts.get(`${key} ${id}`) ?? presentBout(key);
  document.getElementById("occasion")?.remove();
  byId("played-again").hidden = true;
  if (!isLoaded) return explainAbsence("The game could not be loaded", "Reload the page. If that does not help, tell the instructor that the site is incomplete.");
  if (!parts.has("players")) return explainAbsence("There is no such game", "This link is cut short, or is from an earlier version of the site. Find the game from the standings.");
  if (!bout) return explainAbsence("This game is no longer on the site", "The standings have been made again since the link was. Find its players' games from the standings.");
  bout.isNewerThanLink ||= (id ?? bout.id) !== bout.id;
  // From here on the address means this game, for a reload or a copied link.
  if (id !== bout.id) {
    parts.set("id", String(bout.id));
    history.replaceState(null, "", `#${parts}`);
  }
  introduce(bout);
  return bout.rounds;
}

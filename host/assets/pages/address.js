// Finds the rounds that the replay page shows: its own, or on a site those that its address names.

/** The files of games that a site's page has loaded. @type {Map<number, Round<any>[][]>} */
const gameFiles = new Map();

/**
 * Each of a site's files of games is a script that calls this, since `file://` allows no other way to load one.
 * @param {number} file @param {Round<any>[][]} bouts
 */
function receiveGames(file, bouts) {
  gameFiles.set(file, bouts);
}

/** @returns {Promise<Round<any>[] | undefined>} */
async function loadRounds() {
  const file = addressed("file");
  if (file === undefined) return undefined;
  if (!gameFiles.has(file)) {
    await new Promise((settle) => {
      const script = make("script", "");
      script.src = `games/${file}.js?${document.body.dataset.edition}`;
      script.onload = script.onerror = settle;
      document.head.append(script);
    });
  }
  return gameFiles.get(file)?.[addressed("match") ?? 0];
}

/**
 * If there are none, the page says why.
 * @returns {Promise<Round<any>[]>}
 */
async function findRounds() {
  const own = document.getElementById("rounds")?.textContent;
  if (own) return JSON.parse(own);
  const rounds = await loadRounds();
  if (rounds) return rounds;
  byId("title").textContent = "There is no such game";
  byId("subtitle").textContent = "The site may have been made again since this link was. Find the game from the standings.";
  return [];
}

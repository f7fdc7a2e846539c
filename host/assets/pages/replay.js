// Starts the replay page: finds its games, and holds what both kinds of replay show.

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

/** @param {string | null | undefined} command */
function showCommand(command) {
  byId("again").hidden = !command;
  byId("command").textContent = command ?? "";
}

/** The files of games that a site's page has loaded. @type {Map<number, Reel[]>} */
const reelFiles = new Map();

/**
 * Each of a site's files of games is a script that calls this, since `file://` allows no other way to load one.
 * @param {number} file @param {Reel[]} reels
 */
function receiveReels(file, reels) {
  reelFiles.set(file, reels);
}

/** @returns {Promise<Reel | undefined>} */
async function findReel() {
  const own = document.getElementById("reel")?.textContent;
  if (own) return JSON.parse(own);
  const file = addressed("file");
  if (file === undefined) return undefined;
  if (!reelFiles.has(file)) {
    await new Promise((settle) => {
      const script = make("script", "");
      script.src = `games/${file}.js?${document.body.dataset.edition}`;
      script.onload = script.onerror = settle;
      document.head.append(script);
    });
  }
  return reelFiles.get(file)?.[addressed("match") ?? 0];
}

function startReplay() {
  const transport = new Transport();
  copies(byId("copy-board"), () => byId("picture").textContent ?? "");
  const follow = async () => {
    const reel = await findReel();
    document.body.dataset.game = reel?.kind ?? "none";
    if (reel?.kind === "fire") showFire(reel, transport);
    else if (reel) showWorld(reel, transport);
    else {
      byId("title").textContent = "There is no such game";
      byId("subtitle").textContent = "The site may have been made again since this link was. Find the game from the standings.";
    }
  };
  window.addEventListener("hashchange", follow);
  follow();
}

startReplay();

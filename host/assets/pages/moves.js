// The title and the move list of a game between two players.

/** @param {string[]} players @param {string[]} sides what each one's side is called */
function showSides(players, sides) {
  document.title = `${players.join(" against ")} · Matchbox`;
  const player = (/** @type {number} */ who) => make("span", `player ${["first", "second"][who]}`, players[who], " ", make("small", "", sides[who]));
  byId("title").replaceChildren(player(0), make("span", "versus", " against "), player(1));
}

/** What the move list says of forfeits. @param {Fault[]} faults */
function faultLines(faults) {
  return faults.map(({ text }) => `✕ ${text.split("\n")[0]}`).join("\n");
}

/** How many steps the move list holds at once. */
const LISTED_STEPS = 250;

/** A line for each picture, step by step, with what each plugin printed. It fills `#moves`. */
class MoveList {
  /**
   * @param {Notes & {ending: string}} game
   * @param {string[]} names the players, as their output is labelled
   * @param {Transport} transport
   * @param {(picture: number) => [className: string, words: string]} describe
   */
  constructor(game, names, transport, describe) {
    this.game = game;
    this.names = names;
    this.transport = transport;
    this.describe = describe;
    this.list = byId("moves");
    this.page = -1;
    /** @type {Map<number, HTMLElement>} */
    this.rows = new Map();
  }

  /** @param {number} step */
  entry(step) {
    const { game, transport } = this;
    const [body, end] = [make("div", ""), transport.endOf(step)];
    for (let picture = transport.startOf(step); picture <= end; picture++) {
      const [className, words] = this.describe(picture);
      const row = make("button", `move ${className}`, words);
      row.tabIndex = -1;
      row.onclick = () => {
        const { scrollTop } = this.list;
        transport.seek(picture);
        // The line stays under the pointer that chose it.
        this.list.scrollTop = scrollTop;
      };
      this.rows.set(picture, body.appendChild(row));
    }
    body.append(...printedIn(game, this.names, step));
    if (end === transport.show.last) body.append(make("p", "result", game.ending));
    return make("li", "", make("span", "number", String(step)), body);
  }

  /** @param {number} picture */
  point(picture) {
    const { list, transport: { show } } = this;
    const page = Math.floor(show.stepOf(picture) / LISTED_STEPS);
    if (page !== this.page) {
      this.page = page;
      this.rows.clear();
      const length = Math.min(LISTED_STEPS, show.stepOf(show.last) + 1 - page * LISTED_STEPS);
      list.replaceChildren(...Array.from({ length }, (_, index) => this.entry(page * LISTED_STEPS + index)));
    }
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = this.rows.get(picture);
    row?.setAttribute("aria-current", "step");
    const entry = row?.closest("li");
    // It scrolls no further than it must to show the whole step, or failing that its start.
    if (entry) list.scrollTop = Math.min(entry.offsetTop, Math.max(list.scrollTop, entry.offsetTop + entry.offsetHeight - list.clientHeight));
  }
}


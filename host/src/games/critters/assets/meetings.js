// Who met whom: one critter's meetings round by round, and one species' totals.

/** How many of a critter's latest meetings are listed, unless the step itself has more. */
const LISTED_MEETINGS = 10;

/** @param {number} money */
function dollars(money) {
  return `$${money.toLocaleString("en")}`;
}

/** The meetings of the critter that is followed, up to the step that is shown. */
class Diary {
  /** @param {World} world @param {number} critter @param {Transport} transport */
  constructor(world, critter, transport) {
    this.world = world;
    this.critter = critter;
    const { meetings, until } = readDiary(world, critter);
    this.meetings = meetings;
    this.until = until;
    const visit = (/** @type {Meeting | undefined} */ meeting) => meeting && transport.seek(meeting.step);
    byId("earlier").onclick = () => visit(meetings.filter(({ step }) => step < transport.picture).at(-1));
    byId("later").onclick = () => visit(meetings.find(({ step }) => step > transport.picture));
  }

  /**
   * Returns those that it met in this step.
   * @param {number} step
   */
  draw(step) {
    const past = this.meetings.filter((meeting) => meeting.step <= step);
    const now = past.filter((meeting) => meeting.step === step);
    const entries = past.slice(-Math.max(LISTED_MEETINGS, now.length)).reverse().map((meeting) => this.entry(meeting, step));
    byId("diary").replaceChildren(...entries);
    byId("diary").scrollTop = 0;
    byId("so-far").textContent = this.summary(past, step);
    return now.map(({ other }) => other);
  }

  /** @param {Meeting[]} past @param {number} step */
  summary(past, step) {
    const { world, critter, until } = this;
    const species = world.critters[critter][0];
    const forfeit = world.forfeits.find((fault) => fault.who === species && fault.step <= step);
    const house = forfeit ? ` The house took over at step ${forfeit.step}.` : "";
    if (step > until || until === 0) {
      const kept = until ? `its meetings only up to step ${until}` : "none of its meetings. Follow one with a lower number";
      return `To save room, this page has ${kept}.${house}`;
    }
    if (world.variety === "simple") return `${count(past.length, "fight")} so far.${house}`;
    return `${dollars(past.reduce((sum, meeting) => sum + this.earned(meeting, 0), 0))} from ${count(past.length, "Dilemma")} so far.${house}`;
  }

  /**
   * A side's choice in a round: 0 to cooperate, or 1. Side 0 is the followed critter.
   * @param {number} round @param {number} side
   */
  choice(round, side) {
    return (round >> (1 - side)) & 1;
  }

  /** @param {Meeting} meeting @param {number} side */
  earned({ rounds }, side) {
    return rounds.reduce((sum, round) => sum + this.world.payoffs[this.choice(round, side)][this.choice(round, 1 - side)], 0);
  }

  /** @param {Meeting} meeting @param {number} step */
  entry(meeting, step) {
    const { world } = this;
    const verbs = world.variety === "simple" ? ["Killed by", "Killed"] : ["Met by", "Moved onto"];
    const words = make("p", "", `${verbs[Number(meeting.isFirst)]} `, speciesIcon(world, world.critters[meeting.other][0]), critterName(world, meeting.other));
    const column = (/** @type {string} */ className, /** @type {(side: number) => HTMLElement} */ cell) => make("span", className, cell(0), cell(1));
    const rounds = meeting.rounds.map((round) => column("round", (side) => {
      const choice = this.choice(round, side);
      return make("span", ["cooperates", "defects"][choice], "CD"[choice]);
    }));
    const labels = column("muted", (side) => make("span", "", ["it", "other"][side]));
    const sums = column("sums", (side) => make("b", "", dollars(this.earned(meeting, side))));
    const body = make("div", "", words, rounds.length ? make("div", "rounds", labels, ...rounds, sums) : "");
    return make("li", meeting.step === step ? "now" : "", make("span", "number", String(meeting.step)), body);
  }
}

/**
 * Fills the table of what one species won from each that it met, and they from it.
 * @param {World} world @param {number} own
 */
function showTotals(world, own) {
  const isSimple = world.variety === "simple";
  const figures = (/** @type {Totals} */ [, won, choices, cooperated]) =>
    isSimple ? [won.toLocaleString("en")] : [dollars(won), `${Math.round((100 * cooperated) / choices)}%`];
  const met = [...world.species[own].meetings.entries()].filter(([, [meetings]]) => meetings > 0);
  const rows = met.sort((a, b) => b[1][1] - a[1][1]).map(([other, totals]) => {
    const theirs = figures(world.species[other].meetings[own]).map((figure) => (other === own ? "–" : figure));
    const cells = [totals[0].toLocaleString("en"), ...figures(totals), ...theirs].map((figure) => make("td", "", figure));
    return make("tr", "", make("th", "", speciesIcon(world, other), speciesName(world, other)), ...cells);
  });
  const headings = isSimple ? ["Against", "Fights", "It won", "They won"] : ["With", "Met", "It earned", "It co\u00adop\u00ader\u00adated", "They earned", "They co\u00adop\u00ader\u00adated"];
  const head = make("thead", "", make("tr", "", ...headings.map((heading) => make("th", "", heading))));
  byId("totals").replaceChildren(...(rows.length ? [head, make("tbody", "", ...rows)] : [make("caption", "muted", "It met nobody.")]));
  byId("totals-note").hidden = world.forfeits.length === 0;
  const list = offer("totals-of", world.species.map((_, species) => speciesName(world, species)), own);
  list.onchange = () => showTotals(world, list.selectedIndex);
}


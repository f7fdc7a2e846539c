// The replay of a Critters world: the scores, the critter to follow and what was printed.

const THEME = matchMedia("(prefers-color-scheme: dark)");

/**
 * Lists the species, and returns the function that shows their scores at a step.
 * @param {World} world @param {number[][]} scores @param {(species: number) => void} pick -1 for none
 */
function listSpecies(world, scores, pick) {
  const rows = world.species.map((_, species) => {
    const [figure, remark] = [make("b", ""), make("small", "", "forfeited; the house took over")];
    const row = make("button", "species", speciesIcon(world, species), make("span", "", speciesName(world, species), remark), figure);
    row.title = "Pick these out on the map";
    row.onclick = () => {
      const picked = row.getAttribute("aria-pressed") === "true" ? -1 : species;
      rows.forEach((other, index) => other.row.setAttribute("aria-pressed", String(index === picked)));
      pick(picked);
    };
    return { row, figure, remark };
  });
  byId("scores").replaceChildren(...rows.map(({ row }) => row));
  return (/** @type {number} */ step) => {
    const now = scores.map((values) => values[step] ?? -1);
    rows.forEach(({ row, figure, remark }, species) => {
      const score = Math.max(0, now[species]);
      figure.textContent = world.variety === "simple" ? score.toLocaleString("en") : dollars(score);
      remark.hidden = now[species] >= 0;
      row.style.order = String(now.filter((other) => other > now[species]).length);
    });
  };
}

/**
 * Fills the two lists from which a critter is chosen.
 * @param {World} world @param {number} followed @param {(critter: number) => void} follow -1 for none
 */
function offerCritters(world, followed, follow) {
  const owners = world.critters.map(([species]) => species);
  const [present, own] = [[...new Set(owners)], owners[followed]];
  const species = offer("follow-species", ["nobody", ...present.map((one) => speciesName(world, one))], present.indexOf(own) + 1);
  species.onchange = () => follow(owners.indexOf(present[species.selectedIndex - 1]));
  const first = owners.indexOf(own);
  const numbers = offer("follow-number", owners.filter((one) => one === own).map((_, place) => String(place + 1)), followed - first);
  numbers.onchange = () => follow(first + numbers.selectedIndex);
}

/** @param {World} world @param {Transport} transport */
function showWorld(world, transport) {
  const simple = world.variety === "simple";
  document.title = "Critters · Matchbox";
  byId("title").textContent = "Critters";
  byId("subtitle").textContent =
    `A ${world.variety} world of ${world.width}×${world.height}, with ${count(world.critters.length, "critter")}. ` +
    (simple ? "A meeting kills one of the two." : "A meeting is a Prisoner's Dilemma.");
  document.body.classList.toggle("simple", simple);

  const scores = worldScores(world);
  byId("chart-title").textContent = simple ? "Population" : "Money";
  const series = scores.map((values, species) => ({ colour: speciesColour(species), values }));
  const cursor = lineChart(byId("chart"), series, world.steps, 1, (step) => transport.seek(step));
  const showScores = listSpecies(world, scores, (species) => {
    map.picked = species;
    if (species >= 0) showTotals(world, species);
    map.draw(transport.picture, 0);
  });
  const packs = [...world.species.keys()].filter((species) => world.species[species].kind === "Wolf");
  const owner = (/** @type {number} */ species) => world.species[species].owner;
  showTotals(world, packs.find((one) => owner(one) === viewer()) ?? packs.find((one) => !/^house(#|$)/.test(owner(one))) ?? world.species.length - 1);

  /** @type {Diary | undefined} */
  let diary;
  const attend = (/** @type {number} */ critter) => {
    diary = world.critters[critter] && new Diary(world, critter, transport);
    map.followed = diary ? critter : -1;
    document.body.classList.toggle("following", Boolean(diary));
    offerCritters(world, map.followed, follow);
    if (diary) showTotals(world, world.critters[critter][0]);
  };
  const follow = (/** @type {number} */ critter) => {
    attend(critter);
    transport.move(transport.picture);
    transport.remember({ follow: diary && critter });
  };
  const map = new WorldMap(world, follow);
  attend(addressed("follow") ?? -1);
  window.onresize = THEME.onchange = () => map.draw(transport.picture, 0);
  const critterOf = (/** @type {number} */ species, /** @type {number} */ by) => world.critters.findIndex(([own]) => own === species) + by - 1;

  const names = world.species.map((_, species) => speciesName(world, species));
  byId("output").hidden = world.printed.length + world.dropped.length === 0;
  byId("next-output").onclick = () => {
    const steps = world.printed.map((output) => output[1]).sort((a, b) => a - b);
    transport.seek(steps.find((step) => step > transport.picture) ?? steps[0] ?? 0);
  };

  transport.load({
    last: world.steps,
    pace: 8,
    blame: ({ who, by }) => by && follow(critterOf(who, by)),
    stepOf: (picture) => picture,
    glide: matchMedia("(prefers-reduced-motion)").matches ? undefined : (step, part) => map.draw(step, part),
    draw(step) {
      map.partners = diary?.draw(step) ?? [];
      map.draw(step, 0);
      cursor(step);
      showScores(step);
      // Of the followed critter's species, only what that one printed.
      const [own, piece] = map.followed < 0 ? [-1, ""] : [world.critters[map.followed][0], ` ${placeInSpecies(world, map.followed) + 1}`];
      const isShown = (/** @type {Output} */ [who, when, , by]) => when === step && (who !== own || (by ?? piece).endsWith(piece));
      const printed = printedIn({ ...world, printed: world.printed.filter(isShown) }, names, step);
      byId("printed").replaceChildren(...(printed.length ? printed : [make("p", "muted", "Nothing in this step.")]));
    },
  });
}

startReplay(showWorld);

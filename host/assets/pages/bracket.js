// The playoff's results, held back and revealed tie by tie for an audience.
//
// How many ties have been revealed is kept for the tab, so that it lasts through a replay and back.

function startBracket() {
  const stages = [...document.querySelectorAll(".stage")].map((stage) => [...stage.querySelectorAll(".tie")]);
  const ties = stages.flat().filter((tie) => tie.querySelectorAll("p").length > 1);
  const memory = `revealed ${location.pathname} ${document.querySelector("#made time")?.getAttribute("datetime")}`;
  /** @type {number | undefined} */
  let revealed;
  const show = (/** @type {number | undefined} */ count) => {
    revealed = count !== undefined && count < ties.length ? count : undefined;
    const held = new Set(revealed === undefined ? [] : ties.slice(revealed));
    document.body.classList.toggle("held", held.size > 0);
    stages.forEach((own, stage) => own.forEach((tie, place) => {
      const feeders = (stages[stage - 1] ?? []).slice(2 * place, 2 * place + 2).filter((feeder) => held.has(feeder));
      const secrets = feeders.map((feeder) => feeder.querySelector(".won a")?.getAttribute("href"));
      tie.classList.toggle("held", held.has(tie));
      tie.classList.toggle("waiting", feeders.length > 0);
      tie.querySelectorAll("p").forEach((line) => line.classList.toggle("unknown", secrets.includes(line.querySelector("a")?.getAttribute("href"))));
    }));
    byId("reveal").hidden = held.size === 0;
    byId("conceal").textContent = held.size > 0 ? "Show all" : "Hide results";
    sessionStorage.setItem(memory, String(revealed ?? ""));
  };
  byId("reveal").onclick = () => {
    show((revealed ?? 0) + 1);
    if (revealed === undefined) byId("conceal").focus();
  };
  byId("conceal").onclick = () => show(revealed === undefined ? 0 : undefined);
  byId("suspense").hidden = false;
  const kept = sessionStorage.getItem(memory);
  show(kept ? Number(kept) : kept === null && addressed("hold") ? 0 : undefined);
}

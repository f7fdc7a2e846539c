// The verdict and the forfeits, at once or held back for an audience.
//
// While the result is held back and the game has not ended, the body has the class `holding`. That hides
// what lies ahead in the chart and the move list, and anything that a game marks with the class `result`.

/**
 * A playoff is for an audience, unless a link leads to one step of it, as a link to a forfeit does.
 * The choice goes into the address, to last through the next game and a reload.
 */
function settleHolding() {
  if (addressed("playoff") === undefined || addressed("hold") !== undefined) return;
  history.replaceState(null, "", addressWith({ hold: Number(addressed("step") === undefined) }));
}

/**
 * Returns the function that keeps them in step with the replay.
 * @param {Round<Notes>[]} rounds @param {Round<Notes>} round @param {Notes} game @param {Transport} transport
 */
function showResult(rounds, round, game, transport) {
  const isHeld = Boolean(addressed("hold"));
  byId("hold").textContent = isHeld ? "Show result" : "Hide result";
  byId("hold").onclick = () => location.replace(transport.address({ hold: Number(!isHeld) }));
  document.body.classList.toggle("held", isHeld);

  const faults = game.forfeits ?? [];
  const notices = faults.map((fault) => {
    const [what, ...advice] = fault.text.split("\n");
    const button = make("button", "", "Show me");
    button.onclick = () => {
      transport.seek(transport.endOf(fault.step));
      transport.show.blame?.(fault);
      byId("scrub").scrollIntoView({ block: "nearest" });
    };
    return make("div", "forfeit", make("p", "", make("b", "", what), "\n", advice.join("\n")), button);
  });
  byId("forfeits").replaceChildren(...notices);

  const promise = `The result comes at the end${round.games.length > 1 ? " of game 2" : ""}.`;
  return () => {
    const isHolding = isHeld && transport.picture < transport.show.last;
    const isTold = !isHeld || (!isHolding && game === round.games.at(-1));
    document.body.classList.toggle("holding", isHolding);
    notices.forEach((notice, index) => (notice.hidden = isHeld && transport.picture < transport.endOf(faults[index].step)));
    const verdict = isTold ? (round.verdict ?? "") : promise;
    // A screen reader speaks it whenever it is set.
    if (byId("verdict").textContent !== verdict) byId("verdict").textContent = verdict;
    byId("verdict").classList.toggle("muted", !isTold);
    byId("overall").textContent = (isHeld ? isTold && round.overall : rounds.at(-1)?.overall) || "";
  };
}


// Scenarios for the replay of a Critters world. `expected` holds what the referee computed.
import assert from "node:assert/strict";

export const at = (page, step) => page.locator("#step", { hasText: new RegExp(`^Step ${step} of`) }).waitFor();

const WORLD = 'JSON.parse(document.getElementById("rounds").textContent)[0].games[0]';
const dollars = (money) => `$${money.toLocaleString("en")}`;

export async function world(page, { disk }, { spots, scores, fight }) {
  await page.goto(`${disk}page.html`);
  await at(page, 0);
  const drawing = () => page.evaluate(() => document.getElementById("map").toDataURL());
  const first = await drawing();
  await page.keyboard.press("End");
  await at(page, spots.length - 1);
  assert.notEqual(await drawing(), first);
  assert.deepEqual(await page.locator("#scores b").allTextContents(), scores.map(String));
  await page.keyboard.press("Home");
  assert.equal(await drawing(), first);

  const steps = [...spots.keys(), 7, 0];
  const wound = await page.evaluate(`{
    const played = new WorldHistory(${WORLD});
    ${JSON.stringify(steps)}.map((step) => played.wind(step).map((spot, critter) => [spot.x, spot.y, spot.diesAt > step, played.change(step, critter).fate > 0]));
  }`);
  assert.deepEqual(wound, steps.map((step) => spots[step]));

  await page.goto(`${disk}page.html#follow=${fight.loser}&step=${fight.step}`);
  await page.locator("#diary .now", { hasText: "Killed by" }).waitFor();
  await page.keyboard.press("Home");

  await page.click("#next-output");
  await at(page, 1);
  assert.match(await page.textContent("#printed"), /said <\/script>/);
  await page.selectOption("#speed", "16");
  await page.click("#play");
  await at(page, spots.length - 1);
}

export async function forfeitedWolf(page, { disk }, { species, steps }) {
  const [{ step }] = species.at(-1).forfeits;
  await page.goto(`${disk}page.html#hold=1&step=${step - 1}`);
  const row = page.locator(".species", { hasText: "ann/Wolf" });
  assert.match(await row.innerText(), /^ann\/Wolf\s+\$[1-9][\d,]*$/);
  assert.doesNotMatch(await page.locator("body").innerText(), /forfeit|wins|earned/);
  const cursor = (await page.getAttribute("#chart .cursor", "transform")).slice("translate(".length, -1);
  assert.match(await page.locator("#chart .line").last().getAttribute("d"), new RegExp(`L${cursor} [\\d.]+$`));
  assert.equal(await page.locator("#chart .stop").count(), 1);

  await page.keyboard.press("ArrowRight");
  assert.match(await page.innerText(".forfeit"), /It scores 0, and the house played its critters on/);
  assert.match(await row.innerText(), /the house took over\s+\$0$/);
  assert.match(await page.textContent("#printed"), /call 40/);
  assert.equal(await page.locator("#chart circle:visible").count(), 4);

  await page.keyboard.press("End");
  await at(page, steps);
  assert.deepEqual(await page.locator("#scores b").allTextContents(), species.map(({ score }) => dollars(score)));
  const best = species.toSorted((a, b) => b.score - a.score)[0];
  assert.equal(await page.textContent("#verdict"), `house/${best.kind} wins, with ${dollars(best.score)}.`);

  await page.keyboard.press("Home");
  for (let now = 1; now <= step + 1; now++) {
    await page.keyboard.press("ArrowRight");
    const printed = await page.textContent("#printed");
    assert.match(printed, now > step ? /^Nothing in this step/ : /^ann\/Wolf printed/);
    if (now === step / 2) assert.match(printed, /dropped here\.$/);
  }
}

export async function following(page, { disk }, { diaries, money, start, report, small }) {
  await page.goto(`${disk}page.html`);
  const unpack = (world) => page.evaluate(`{
    const world = ${world};
    world.critters.map((_, critter) => readDiary(world, critter));
  }`);
  const whole = await unpack(WORLD);
  assert.deepEqual(whole.map(({ meetings }) => meetings.map(({ step, other, isFirst, rounds }) => [step, other, isFirst, rounds])), diaries);
  const cut = await unpack(JSON.stringify(small));
  assert(cut.some(({ until }) => until === 0) && cut.some(({ until }) => until > 0 && until < report.steps));
  cut.forEach(({ meetings, until }, critter) => assert.deepEqual(meetings, whole[critter].meetings.filter(({ step }) => step <= until)));

  // The last critter is beavis's Wolf 6.
  const wolf = start.length - 1;
  const map = await page.locator("#map").boundingBox();
  const [x, y] = start[wolf];
  await page.mouse.move(map.x + ((x + 0.5) * map.width) / report.width, map.y + ((y + 0.5) * map.height) / report.height);
  assert.equal(await page.textContent("#pointed"), `(${x},${y}) beavis/Wolf 6`);
  await page.keyboard.press("End");
  assert.doesNotMatch(await page.textContent("#pointed"), /Wolf 6/);
  await page.keyboard.press("Home");
  await page.mouse.down();
  await page.mouse.up();
  await page.waitForURL(new RegExp(`follow=${wolf}`));
  await page.reload();
  await page.hover("#map");
  assert.equal(await page.textContent("#pointed"), `(${x},${y}) beavis/Wolf 6`);
  await page.mouse.move(map.x + map.width / 2 + map.height / 9, map.y + map.height / 2);
  assert.match(await page.textContent("#pointed"), new RegExp(`^\\(${(x + 1) % report.width},${y}\\)`));

  await page.click("#later");
  const [step, , , rounds] = diaries[wolf][0];
  await at(page, step);
  const letters = await page.locator("#diary li:last-child .round").allTextContents();
  assert.deepEqual(letters, rounds.map((round) => ["CC", "CD", "DC", "DD"][round]));
  await page.keyboard.press("End");
  assert.equal(await page.textContent("#so-far"), `${dollars(money[wolf])} from ${diaries[wolf].length} Dilemmas so far.`);

  const met = report.meetings.find(({ a, b }) => a === "house/Frog" && b === "beavis/Wolf");
  const side = (own) => [dollars(met.money[own]), `${Math.round((100 * met.cooperated[own]) / met.rounds)}%`];
  assert.deepEqual(await page.locator("#totals tr", { hasText: "house/Frog" }).locator("td").allTextContents(), [String(met.count), ...side(1), ...side(0)]);

  await page.selectOption("#follow-species", "house/Bird");
  await page.selectOption("#follow-number", "2");
  assert((await page.textContent("#so-far")).startsWith(`${dollars(money[1])} from`));
  await page.selectOption("#follow-species", "nobody");
  assert(!(await page.isVisible("#diary")));
  await page.waitForURL(({ hash }) => !hash.includes("follow"));

  await page.evaluate((world) => (document.getElementById("rounds").textContent = JSON.stringify([{ round: 1, games: [world] }])), small);
  await page.goto(`${disk}page.html#follow=${wolf}&step=5`);
  await page.locator("#so-far", { hasText: "To save room, this page has none of its meetings" }).waitFor();
}

// Scenarios for the replay page. `expected` holds what the referee computed.
import assert from "node:assert/strict";

const at = (page, step) => page.locator("#step", { hasText: new RegExp(`^Step ${step} of`) }).waitFor();

export async function everyState(page, { disk }, games) {
  await page.goto(`${disk}page.html`);
  for (const [index, pictures] of games.entries()) {
    await page.selectOption("#games select", { index: index >> 1 });
    await page.locator("#games a").nth(index % 2).click();
    await page.locator(`#games a[aria-current][href="#game=${index + 1}"]`).waitFor();
    const shown = await page.evaluate(() => {
      const slider = document.getElementById("scrub");
      return Array.from({ length: Number(slider.max) + 1 }, (_, picture) => {
        slider.value = picture;
        slider.oninput();
        return document.getElementById("picture").textContent;
      });
    });
    assert.deepEqual(shown, pictures);
  }
}

export async function controls(page, { disk }, { steps, boards, burned }) {
  await page.goto(`${disk}page.html`);
  const shows = async (step) => {
    await at(page, step);
    assert.equal(await page.textContent("#picture"), boards[step]);
  };
  await shows(0);
  await page.click("#forward");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await shows(3);
  await page.click("#back");
  await shows(2);

  await page.click("#copy-board");
  await page.locator("#copy-board", { hasText: "Copied" }).waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), boards[2]);

  await page.keyboard.press(".");
  await page.keyboard.press(".");
  const [link, picture] = [page.url(), await page.textContent("#picture")];
  assert.match(link, /#step=3&move=1$/);
  assert.match(await page.textContent("#moves [aria-current]"), /^Pyromaniac/);
  await page.goto("about:blank");
  await page.goto(link);
  assert.equal(await page.textContent("#picture"), picture);

  const track = await page.locator("#scrub").boundingBox();
  await page.mouse.move(track.x + 10, track.y + track.height / 2);
  await page.mouse.down();
  await page.mouse.move(track.x + track.width + 30, track.y + track.height / 2, { steps: 4 });
  await page.mouse.up();
  await shows(steps);
  assert.match(await page.textContent("#score"), new RegExp(`^${burned} of`));

  await page.keyboard.press("Home");
  await shows(0);
  for (let press = 0; press < 4; press++) await page.keyboard.press("+");
  assert.equal(await page.inputValue("#speed"), "16");
  await page.keyboard.press("Space");
  await page.locator('#play[aria-label="Play"] >> visible=true').waitFor();
  await shows(steps);

  await page.selectOption("#speed", "0.25");
  await page.click("#play");
  assert.equal(await page.getAttribute("#play", "aria-label"), "Pause");
  await page.keyboard.press("Space");
  assert.equal(await page.getAttribute("#play", "aria-label"), "Play");

  await page.goto(`${disk}page.html#step=999999&game=x`);
  await shows(steps);
  await page.setViewportSize({ width: 360, height: 700 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
}

export async function forfeits(page, { disk }, { markup }) {
  await page.goto(`${disk}page.html`);
  assert((await page.textContent("#forfeits")).includes(markup));
  await page.click("#forfeits button");
  await at(page, 3);
  assert.equal(await page.locator("#moves li").nth(2).locator("pre").textContent(), `said ${markup}`);
  assert.equal(await page.locator("img").count(), 0);

  await page.click("#games a:nth-of-type(2)");
  await page.locator("#forfeits", { hasText: "tried to move fighter 1 to (3,2)" }).waitFor();
  assert(!(await page.isVisible("#offence")));
  await page.keyboard.press("End");
  assert(await page.isVisible("#offence"));
  assert.equal(await page.getAttribute("#offence", "transform"), "translate(300 200)");
}

export async function world(page, { disk }, { spots, scores }) {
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
    const played = new WorldHistory(JSON.parse(document.getElementById("rounds").textContent)[0].games[0]);
    ${JSON.stringify(steps)}.map((step) => played.wind(step).map((spot) => [spot.x, spot.y, spot.diesAt > step]));
  }`);
  assert.deepEqual(wound, steps.map((step) => spots[step]));

  await page.click("#next-output");
  await at(page, 1);
  assert.match(await page.textContent("#printed"), /said <\/script>/);
  await page.selectOption("#speed", "16");
  await page.click("#play");
  await at(page, spots.length - 1);
}

// Scenarios for the replay page. `expected` holds what the referee computed.
import assert from "node:assert/strict";
import { at } from "./critters.js";

export * from "./critters.js";
export * from "./phone.js";

async function copiedBoard(page) {
  // It may still say "Copied" from the time before.
  await page.evaluate(() => (document.getElementById("copy-board").textContent = "Copy"));
  await page.click("#copy-board");
  await page.locator("#copy-board", { hasText: "Copied" }).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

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

export async function controls(page, { disk }, { steps, boards, burned, seen }) {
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

  // The Pyromaniac is shown the board after the fire, and each fighter the one after the move before.
  for (const [row, board] of [seen[0], seen[0], `${seen[1]}\nFighter 1 to move`, `${seen[2]}\nFighter 2 to move`].entries()) {
    await page.locator("#moves li").nth(2).locator("button").nth(row).click();
    assert.equal(await copiedBoard(page), board);
  }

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
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth), 0);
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

export async function offTheBoard(page, { disk }, { boards }) {
  for (const [index, board] of boards.entries()) {
    await page.goto(`${disk}page.html#game=${index + 1}`);
    await page.locator("#forfeits", { hasText: ["(Offense)", "(Defense)"][index] }).waitFor();
    await page.click("#forfeits button");
    const box = (selector) => page.locator(selector).evaluate((element) => element.getBoundingClientRect().toJSON());
    const [mark, ground, whole] = [await box("#offence"), await box(".ground"), await box("#forest")];
    assert(mark.width > 15 && mark.left >= whole.left && mark.bottom <= whole.bottom);
    // Firefox counts the strokes, which touch.
    assert(index ? mark.top + 2 >= ground.bottom : mark.right - 2 <= ground.left);
    assert.equal(await copiedBoard(page), board + ["", "\nFighter 1 to move"][index]);
    const notes = await page.locator("#moves li").nth(20).locator("figure").allTextContents();
    assert.deepEqual(notes, [`ann (${["Offense", "Defense"][index]}) printed too much to keep. Output was dropped here.`]);
    assert.doesNotMatch(await page.locator("#moves li").last().textContent(), /dropped/);
  }
}

export async function heldBack(page, { disk }, { verdict }) {
  const seen = () => page.locator("body").innerText();
  // A link to one step of a playoff is for its author, and any other for an audience.
  await page.goto(`${disk}page.html#playoff=1&step=1`);
  assert((await seen()).includes(verdict));
  await page.click("#hold");
  await page.locator("#hold", { hasText: "Show" }).waitFor();
  assert.doesNotMatch(await seen(), /wins|forfeit/);

  await page.goto("about:blank");
  await page.goto(`${disk}page.html#playoff=1`);
  await page.keyboard.press("ArrowRight");
  await page.reload();
  await at(page, 1);
  assert.doesNotMatch(await seen(), /wins|forfeit|printed.*\n.*said/);
  assert.equal(await page.locator("#moves li:visible").count(), 2);
  const lines = page.locator("#chart .lines");
  assert.equal(await lines.evaluate((svg) => svg.ownerDocument.defaultView.getComputedStyle(svg).overflowX), "hidden");
  assert.equal(`translate(${await lines.getAttribute("width")})`, await page.getAttribute("#chart .cursor", "transform"));
  await page.keyboard.press("End");
  assert(await page.isVisible(".forfeit"));
  assert.doesNotMatch(await seen(), /wins/);
  await page.click("#games a:nth-of-type(2)");
  await at(page, 0);
  assert.doesNotMatch(await seen(), /wins|forfeit/);
  await page.keyboard.press("End");
  assert.equal(await page.textContent("#verdict"), verdict);
}

export async function manyRounds(page, { disk }, { overall }) {
  await page.goto(`${disk}page.html`);
  assert.equal(await page.textContent("#overall"), overall);
  const focused = () => page.evaluate(() => document.activeElement.id || document.activeElement.firstChild.textContent);
  await page.focus("#round");
  for (const round of [2, 3]) {
    await page.keyboard.press("ArrowDown");
    await page.locator("#command", { hasText: `--round ${round}` }).waitFor();
    assert.equal(await focused(), "round");
  }
  assert.equal(await page.textContent("#again"), "Seed 0. To play it again: host play house-medium house --seed 0 --round 3");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.locator("#games [aria-current]", { hasText: "Game 2" }).waitFor();
  assert.equal(await focused(), "Game 2");

  await page.focus("#speed");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  await at(page, 1);
  assert.equal(await page.inputValue("#speed"), "2");
  await page.dispatchEvent("#speed", "pointerdown");
  await page.selectOption("#speed", "4");
  assert.notEqual(await focused(), "speed");
  await page.focus("#forward");
  await page.keyboard.press("Space");
  assert.match(await page.textContent("#step"), /^Step 2 of/);
  assert.equal(await page.getAttribute("#play", "aria-label"), "Play");

  await page.keyboard.press("End");
  const list = await page.locator("#moves").boundingBox();
  const underPointer = () => page.evaluate(({ x, y }) => document.elementFromPoint(x + 100, y + 25).closest("li").textContent, list);
  const before = await underPointer();
  await page.mouse.click(list.x + 100, list.y + 25);
  await at(page, parseInt(before));
  assert.equal(await underPointer(), before);
}

export async function ownGame(page, { disk, served }, game) {
  const rows = () => page.locator("#grid text").evaluateAll((all) => {
    const grid = [];
    for (const cell of all) (grid[(cell.getAttribute("y") - 5) / 10] ??= [])[(cell.getAttribute("x") - 5) / 10] = cell.textContent;
    return grid.map((row) => row.join(" "));
  });
  await page.goto(`${disk}page.html#game=1`);
  assert.equal((await rows())[5], "· · · · · · ·");
  await page.keyboard.press("End");
  assert.deepEqual(await rows(), game.final);
  assert.deepEqual(await page.locator("#moves :is(.first, .second)").allTextContents(), game.moves.map((move, at) => `${at % 2 ? "zero" : "ann"}: ${move}`));

  await page.goto(`${served}results/site/index.html`);
  await page.click("#standings a:text-is('zero')");
  await page.locator("a[href*='replay.html']").first().click();
  await page.waitForSelector("#grid text");
  await page.keyboard.press("End");
  assert.match((await rows()).join(), /X.*O|O.*X/);
}

export async function secrets(page, { disk }) {
  const hands = async () => (await page.locator("#grid text").allTextContents()).join("");
  await page.goto(`${disk}page.html#game=1`);
  assert.match(await hands(), /^\?{5}\d{5}$/);
  await page.selectOption("#view", "Everything");
  await page.waitForFunction(() => !document.getElementById("grid").textContent.includes("?"));
  await page.click("#games a:has-text('Game 2')");
  await page.waitForFunction(() => /^\d{5}\?{5}$/.test(document.getElementById("grid").textContent));

  await page.goto(`${disk}results/site/students/bob.html`);
  await page.locator("a[href*='replay.html']").first().click();
  await page.waitForSelector("#grid text");
  assert.equal(await page.locator("#view option:checked").textContent(), "As bob saw it");
  assert.match(await hands(), /^\d{5}\?{5}$/);
}

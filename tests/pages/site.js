// Scenarios for the results site. Those that take standings are given what `host compete --json` printed.
import assert from "node:assert/strict";
import fs from "node:fs";

const names = (page) => page.locator("tbody tr:visible .name").allTextContents();
const heading = (page, title) => page.getByRole("button", { name: new RegExp(`^${title}`) });

/** On a busy machine Playwright can miss the load event of a page from the history. */
const goBack = (page) => page.goBack({ waitUntil: "commit" });

/** Follows the bracket's link, which must open the bout that decided the final. */
async function watchFinal(page, { champion, stages }) {
  assert.equal(await page.textContent("#champion"), `Won by ${champion}`);
  await page.locator(".stage:last-child").getByRole("link", { name: "Watch" }).click();
  const tieBreaks = stages.at(-1)[0].commands.length - 1;
  assert.equal(await page.textContent("#occasion b"), tieBreaks ? `Final, tie-break ${tieBreaks}` : "Final");
}

export async function fireSite(page, roots, { standings, playoff, markup }) {
  for (const root of Object.values(roots)) {
    const front = `${root}results/site/index.html`;
    await page.goto(front);
    const ranked = standings.map(({ name }) => name);
    assert.deepEqual(await names(page), ranked);
    await heading(page, "Player").click();
    assert.deepEqual(await names(page), [...ranked].sort());
    await heading(page, "Player").click();
    assert.deepEqual(await names(page), [...ranked].sort().reverse());
    await heading(page, "Tree-score").click();
    assert.deepEqual(await names(page), [...standings].sort((a, b) => b.tree_score - a.tree_score).map(({ name }) => name));
    await page.fill("#search", "no such player");
    assert(await page.isVisible("#nobody"));
    await page.fill("#search", "ZOE");
    assert.deepEqual(await names(page), ["zoë"]);
    await page.locator("#scatter .labels", { hasText: /^zoë$/ }).waitFor();
    assert.equal(await page.locator("#scatter .found").count(), 1);

    await page.click("tbody a:visible");
    await page.locator("h1", { hasText: "zoë" }).waitFor();
    await goBack(page);
    await page.locator("tbody tr[hidden]").first().waitFor({ state: "attached" });
    assert.deepEqual([await page.inputValue("#search"), await names(page)], ["ZOE", ["zoë"]]);
    await page.click("tbody a:visible");
    await page.locator("h1", { hasText: "zoë" }).waitFor();
    const rows = await page.locator("tbody tr").count();
    assert(rows >= standings.length - 1);
    for (let row = 0; row < rows; row++) {
      for (const side of [0, 1]) {
        const links = page.locator("tbody tr").nth(row).locator("a");
        const [opponent, result] = [await links.first().textContent(), await links.nth(side + 1).textContent()];
        await links.nth(side + 1).click();
        await page.locator("#title .player").first().waitFor();
        const players = side ? [opponent, "zoë"] : ["zoë", opponent];
        assert.equal(await page.textContent("#title"), `${players[0]} Offense against ${players[1]} Defense`);
        await page.keyboard.press("End");
        if (result === "walkover") assert.match(await page.textContent("#forfeits"), new RegExp(`^${opponent} .* forfeits`));
        else assert.equal(await page.textContent("#score"), result);
        await goBack(page);
        await page.locator("h1", { hasText: /^zoë/ }).waitFor();
        assert.match(page.url(), /students\/zo%C3%AB\.html\?\d+$/);
      }
    }

    await page.goto(`${root}results/site/students/abigail.html`);
    const hobbies = page.frameLocator("#homepage iframe").getByText("My hobbies");
    assert.equal(await hobbies.evaluate((title) => title.ownerDocument.defaultView.getComputedStyle(title).color), "rgb(1, 2, 3)");

    await page.goto(`${root}results/site/students/mallory.html`);
    assert((await page.textContent("#forfeits")).includes(markup));
    await page.click("#forfeits a");
    await page.locator("#step", { hasText: "Step 3 of 3" }).waitFor();
    assert((await page.textContent("#forfeits")).includes(markup));
    assert.equal(await page.locator("img").count(), 0);

    await page.getByRole("link", { name: "Standings" }).click();
    const map = page.locator("#heatmap[width]");
    const { width } = await map.boundingBox();
    const firstColumnOfLastRow = { position: { x: width * 0.25, y: width - 5 } };
    await map.hover(firstColumnOfLastRow);
    assert.equal(await page.textContent("#tip"), `mallory lost against ${ranked[0]}`);
    await map.click(firstColumnOfLastRow);
    await page.locator("#title", { hasText: `mallory Offense against ${ranked[0]} Defense` }).waitFor();

    await page.goto(front);
    await watchFinal(page, playoff);
    await page.locator("#title", { hasText: playoff.champion }).waitFor();
    await page.getByRole("link", { name: "Bracket" }).click();
    await page.locator("#playoff:target").waitFor();

    await page.goto(`${root}results/site/replay.html#file=0&match=0`);
    await page.locator("#title", { hasText: "There is no such game" }).waitFor();
  }
  await page.setViewportSize({ width: 360, height: 700 });
  for (const file of ["site/index.html", "site/students/mallory.html"]) {
    await page.goto(`${roots.disk}results/${file}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth), 0, file);
  }
}

export async function wolfSite(page, { disk }, { standings, playoff }) {
  await page.goto(`${disk}results/site/index.html`);
  assert.deepEqual(await names(page), standings.map(({ name }) => name));
  const score = await page.textContent(".stage:last-child .won span");
  await watchFinal(page, playoff);
  await page.locator("#step", { hasText: "Step 0 of 30" }).waitFor();
  await page.keyboard.press("End");
  const shown = await page.locator(".species", { hasText: `${playoff.champion}/Wolf` }).locator("b").textContent();
  assert.equal(shown.replace(/\D/g, ""), score);
}

/** `links` says, for some of a student's opponents, what becomes of the link to their game. */
export async function republished(page, { disk, served }, { student, links }) {
  const publish = (folder) => {
    fs.rmSync(new URL("www", disk), { recursive: true, force: true });
    fs.cpSync(new URL(folder, disk), new URL("www", disk), { recursive: true });
  };
  const front = `${served}www/site/index.html`;
  /** Goes from the front page to the student's, which must give the same rank, and returns it. */
  const visitStudent = async () => {
    const row = page.locator("tbody tr", { hasText: student });
    const rank = await row.locator("td").first().textContent();
    await row.locator("a").click();
    await page.locator("h1", { hasText: student }).waitFor();
    const shown = await page.locator(".tiles b").first().textContent();
    assert.equal(shown.split(" ")[0], rank);
    return page.url();
  };
  /** What the replay page makes of an address. */
  const outcome = async (address) => {
    await page.goto("about:blank");
    await page.goto(address, { waitUntil: "commit" });
    await page.locator("#occasion, h1:has-text('no longer')").waitFor();
    if (!(await page.isVisible("main"))) return "gone";
    return (await page.isVisible("#played-again")) ? "old" : "same";
  };

  publish("before");
  await page.goto(front);
  const final = await page.locator(".stage:last-child footer a").first().evaluate((link) => link.href);
  const oldPage = await visitStudent();
  const addresses = {};
  for (const opponent of Object.keys(links)) {
    const row = page.locator("tbody tr:has(a[href*=replay])", { hasText: opponent }).last();
    addresses[opponent] = await row.locator("a[href*=replay]").first().evaluate((link) => link.href);
  }
  for (const address of [...Object.values(addresses), final]) assert.equal(await outcome(address), "same");
  const finalists = await page.textContent("#title");

  publish("after");
  await page.goto(oldPage);
  assert(!(await page.isVisible("#season")), "the cache should be warm");
  await page.goto(front);
  await page.reload();
  await visitStudent();
  await page.locator("#ranks circle").nth(1).waitFor();
  await page.getByRole("link", { name: "Standings" }).click();
  await heading(page, "Move").waitFor();

  for (const [opponent, expected] of Object.entries(links)) {
    assert.equal(await outcome(addresses[opponent]), expected, opponent);
    if (expected === "old") assert.match(await page.textContent("#played-again"), /no longer counts/);
    if (await page.isVisible("#played-again a")) assert.equal(await outcome(await page.locator("#played-again a").evaluate((link) => link.href)), "same");
  }
  await outcome(final);
  const hasLeft = Object.keys(links).some((name) => links[name] === "gone" && finalists.includes(name));
  assert.equal(await page.textContent("#title"), hasLeft ? "This game is no longer on the site" : finalists);
}

export async function phone(page, { served }, { playoff }) {
  const pages = {
    "fire/site/index.html": ["Rank", "Move", "Player", "Wins", "Draws", "Losses"],
    "fire/site/students/mallory.html": ["Opponent", "Round", "Result", "Burned", "Conceded"],
    "wolves/site/index.html": ["Rank", "Player", "Mean score"],
    "wolves/site/students/abigail.html": ["Round", "Score", "Place", "To see it"],
  };
  const hidden = () => page.locator(".scroller").evaluate((box) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]);
  for (const [file, columns] of Object.entries(pages)) {
    await page.goto(served + file);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, file);
    assert.deepEqual(await hidden(), [0, 0], file);
    for (const title of columns) assert(await heading(page, title).isVisible(), `${file}: ${title}`);
    const small = await page.locator(":is(a, button, input):not(svg *):visible").evaluateAll((targets) =>
      targets.filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44).map((target) => target.outerHTML));
    assert.deepEqual(small, [], file);
  }
  assert.match(await page.locator("td.long:visible").first().textContent(), /mallory/);
  await page.getByRole("link", { name: "Watch" }).first().tap();
  await page.locator("#occasion", { hasText: "Round 1" }).waitFor();

  await page.goto(`${served}fire/site/index.html`);
  assert(await page.locator(".slot").evaluateAll((slots) => slots.every((slot) => slot.firstChild.offsetHeight < slot.offsetHeight)));
  await page.emulateMedia({ media: "print" });
  const [table, section] = await Promise.all(["#table", "#standings"].map((part) => page.locator(part).boundingBox()));
  assert(table.y + table.height < section.y + section.height);
  await page.emulateMedia({ media: "screen" });
  assert(playoff.stages.at(-1)[0].commands.length > 1, "the final should need a tie-break");
  await watchFinal(page, playoff);
}
phone.device = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };
phone.needsTouch = true;

// Scenarios for the results site. `expected` is what `host compete --json` printed.
import assert from "node:assert/strict";

const names = (page) => page.locator("tbody tr:visible .name").allTextContents();
const heading = (page, title) => page.getByRole("button", { name: new RegExp(`^${title}`) });

export async function fireSite(page, roots, { standings, playoff, markup }) {
  for (const root of Object.values(roots)) {
    const front = `${root}results/index.html`;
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
        // On a busy machine Playwright can miss the load event of a page from the history.
        await page.goBack({ waitUntil: "commit" });
        await page.locator("h1", { hasText: /^zoë/ }).waitFor();
        assert.match(page.url(), /students\/zo%C3%AB\.html$/);
      }
    }

    await page.goto(`${root}results/site/students/abigail.html`);
    const hobbies = page.frameLocator("#homepage iframe").getByText("My hobbies");
    assert.equal(await hobbies.evaluate((title) => title.computedStyleMap().get("color").toString()), "rgb(1, 2, 3)");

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
    await page.locator(".stage:last-child footer a").last().click();
    await page.locator("#title", { hasText: playoff.champion }).waitFor();

    await page.goto(`${root}results/site/replay.html#file=0&match=99`);
    await page.locator("#title", { hasText: "There is no such game" }).waitFor();
  }
  await page.setViewportSize({ width: 360, height: 700 });
  for (const file of ["index.html", "site/students/mallory.html"]) {
    await page.goto(`${roots.disk}results/${file}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, file);
  }
}

export async function wolfSite(page, { disk }, { standings, playoff }) {
  await page.goto(`${disk}results/index.html`);
  assert.deepEqual(await names(page), standings.map(({ name }) => name));
  const score = await page.textContent(".stage:last-child .won span");
  await page.locator(".stage:last-child footer a").last().click();
  await page.locator("#step", { hasText: "Step 0 of 30" }).waitFor();
  await page.keyboard.press("End");
  const shown = await page.locator(".species", { hasText: `${playoff.champion}/Wolf` }).locator("b").textContent();
  assert.equal(shown.replace(/\D/g, ""), score);
}

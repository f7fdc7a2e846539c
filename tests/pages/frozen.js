// Scenarios in which a page could show another game than the one that its reader means.
import assert from "node:assert/strict";

const PHONE = { width: 390, height: 664 };
const cells = (page, table, column) => page.locator(`${table} tbody tr:visible td:nth-child(${column})`).allTextContents();

async function fitsAPhone(page) {
  const usual = page.viewportSize();
  await page.setViewportSize(PHONE);
  const overflow = await page.locator("html, .scroller:visible").evaluateAll((boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth));
  assert.deepEqual(overflow.filter(Boolean), [], page.url());
  await page.setViewportSize(usual);
}

/** `standings` are those that were frozen. aaron led them, and has since handed in something worse. */
export async function frozenSite(page, roots, { standings }) {
  const ranked = standings.map(({ name }) => name);
  assert.equal(ranked[0], "aaron");
  for (const root of Object.values(roots)) {
    const watch = async (address) => {
      await page.goto("about:blank");
      await page.goto(address.replace("/before/", "/after/"), { waitUntil: "commit" });
      await page.locator("#occasion").waitFor();
    };
    await page.goto(`${root}before/site/index.html`);
    const final = await page.locator(".stage:last-child footer a").first().evaluate((link) => link.href);
    await page.goto(`${root}before/site/students/bea.html`);
    assert.equal((await cells(page, "#table", 1))[0], "aaron");
    assert.equal(await page.locator("tbody tr:visible").count(), 3);
    await page.getByRole("link", { name: "Rounds" }).first().focus();
    await page.keyboard.press("Enter");
    await page.locator("#rounds").waitFor();
    assert.deepEqual([...new Set(await cells(page, "#rounds", 1))], ["aaron"]);
    assert.deepEqual((await cells(page, "#rounds", 3)).filter(Number), ["1", "2", "3"]);
    const loss = await page.locator("#vs-aaron tr", { hasText: "Lost" }).last().locator("a[href*=replay]").first().evaluate((link) => link.href);

    await watch(loss);
    assert.match(await page.textContent("#verdict"), /^aaron wins/);
    assert.match(await page.textContent("#played-again"), /^This counts in the frozen standings/);
    await watch(final);
    assert.equal(await page.textContent("#occasion b"), "Final");

    await page.goto(`${root}after/site/index.html`);
    assert.deepEqual(await cells(page, "#table", 3), ["aaron frozen version", ...ranked.slice(1)]);
    assert.deepEqual(await cells(page, "#table", 1), standings.map(({ rank }) => String(rank)));
    assert.deepEqual(await cells(page, "#newer", 3), ["aaron new version"]);
    assert.deepEqual(await page.locator(".leaders small").allTextContents(), ["Playoff champion", "First", "Second", "Third"]);
    assert.doesNotMatch(await page.locator("body").innerText(), /~|late/);
    await fitsAPhone(page);
    await page.locator("#heatmap[width]").focus();
    await page.keyboard.press("ArrowDown");
    assert.match(await page.textContent("#tip"), new RegExp(`^${ranked[1]} against aaron`));
    await page.keyboard.press("Enter");
    await page.locator("#vs-aaron tr").first().waitFor();
    assert.equal(await page.textContent("h1"), ranked[1]);
    await fitsAPhone(page);

    await page.goto(`${root}after/site/students/aaron.html`);
    assert.match(await page.locator(".tiles p").first().textContent(), /^Would rank[45] of 5$/);
    await page.click("#forfeits a");
    await page.locator("#played-again", { hasText: "counts for aaron alone" }).waitFor();
    assert.match(await page.textContent("#forfeits"), /^aaron \(Defense\) forfeits/);
    await page.goto(`${root}after/site/students/aaron.html`);
    await page.getByRole("link", { name: "See the frozen version" }).click();
    await page.locator(".tiles p", { hasText: /^Rank1 of 4$/ }).waitFor();
  }
}

export async function bracketRevealed(page, { disk }, { playoff }) {
  const names = () => page.locator(".stage:last-child .tie p a:visible").count();
  await page.goto(`${disk}after/site/index.html`);
  await page.getByRole("button", { name: "Hide results" }).click();
  assert.doesNotMatch(await page.locator("body").innerText(), /Won by|champion/i);
  assert.deepEqual([await names(), await page.locator(".tie p span:visible").count()], [0, 0]);
  await page.focus("#reveal");
  await page.keyboard.press("Enter");
  assert.equal(await names(), 1);
  await page.locator(".stage:first-child .tie").last().getByRole("link", { name: "Watch" }).click();
  await page.getByRole("link", { name: "Bracket" }).click();
  await page.locator("#reveal").waitFor();
  assert.equal(await names(), 1);
  await page.click("#reveal");
  assert.deepEqual([await names(), await page.isVisible("#champion")], [2, false]);
  await page.click("#reveal");
  assert.equal(await page.locator("#champion").innerText(), `Won by ${playoff.champion}`);
}

/** `by` and `step` are those of zed's forfeit in the world. */
export async function mishaps(page, { disk }, { by, step }) {
  await page.goto(`${disk}fire.html`);
  assert.match(await page.textContent("#games [aria-current]"), /^Game 2 ✕ forfeit/);
  assert.doesNotMatch(await page.locator("#games a").first().textContent(), /forfeit/);
  assert.deepEqual(await page.locator("#round option").allTextContents(), ["Round 1 · ✕ forfeit", "Round 2 · ✕ forfeit"]);
  await page.selectOption("#round", { index: 1 });
  await page.waitForURL(/game=4/);
  await page.goto(`${disk}fire.html#hold=1`);
  await page.locator("#games [aria-current]", { hasText: "Game 1" }).waitFor();
  assert.doesNotMatch(await page.textContent("#games"), /forfeit|lost/);

  // A whole step ends on fighter 2's move, and the board to copy is still the student's own.
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.locator("#whose option:checked").textContent(), "as Pyromaniac (sam) saw it");

  await page.keyboard.press("Space");
  await page.waitForURL(/step=[2-9]/);
  await page.setViewportSize(PHONE);
  assert.match(await page.locator("#now").innerText(), /^Trees burned: 0 of \d+ \w/);

  await page.goto(`${disk}world.html`);
  assert.equal(await page.locator("#totals-of option:checked").textContent(), "zed/Wolf");
  await fitsAPhone(page);
  assert((await page.textContent("#forfeits")).includes(`It happened to wolf ${by}.`));
  await page.click("#forfeits button");
  await page.locator("#step", { hasText: `Step ${step} of` }).waitFor();
  assert.equal(await page.locator("#follow-number option:checked").textContent(), String(by));
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await page.locator("#printed figcaption").allTextContents(), [`zed/Wolf printed as wolf ${by}`]);
  // It goes south and then east, so half-way it is on the cell below.
  const halfway = "const [world] = JSON.parse(byId('rounds').textContent)[0].games; new WorldHistory(world).way(1, addressed('follow'), 0.5)";
  assert.deepEqual(await page.evaluate(halfway), [0, 1]);
}

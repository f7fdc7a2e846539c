// Both replays on a phone's screen, under a finger.
import assert from "node:assert/strict";
import { at } from "./critters.js";

const SCREEN = { width: 390, height: 664 };

export async function replaysOnAPhone(page, { disk }) {
  await page.setViewportSize(SCREEN);
  const device = await page.context().newCDPSession(page);
  await device.send("Emulation.setTouchEmulationEnabled", { enabled: true });
  /** Puts a finger on the middle of something, moves it by so much, and lifts it. */
  const touch = async (selector, dx = 0, dy = 0) => {
    await page.locator(selector).evaluate((element) => element.scrollIntoView({ block: "center" }));
    const { x, y, width, height } = await page.locator(selector).boundingBox();
    const send = (type, part) =>
      device.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: x + width / 2 + dx * part, y: y + height / 2 + dy * part }] });
    await send("touchStart", 0);
    for (const part of dx || dy ? [0.05, 0.2, 0.5, 1] : []) await send("touchMove", part);
    // A finger that rests first does not fling the page.
    if (dx || dy) await page.waitForTimeout(150);
    await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    return y;
  };

  for (const [address, picture, list] of [["fire.html", "#forest", "#moves"], ["world.html#follow=24", "#map", "#diary"]]) {
    await page.goto(disk + address);
    await touch("#forward");
    await at(page, 1);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), SCREEN.width);
    const sizes = await page.locator(":is(button, select, input, summary, nav a):visible").evaluateAll((all) =>
      all.map((control) => [control.id || control.textContent, Math.min(control.offsetWidth, control.offsetHeight)]));
    assert.deepEqual(sizes.filter(([, size]) => size < 44), []);
    const [top, bottom] = [await page.locator(picture).boundingBox(), await page.locator(list).boundingBox()];
    assert(top.height > 200 && bottom.height > 120 && bottom.y + bottom.height - top.y <= SCREEN.height, address);

    for (const selector of ["#chart", "#scrub"]) {
      const before = await touch(selector, 4, selector === "#chart" ? 120 : -120);
      assert(Math.abs((await page.locator(selector).boundingBox()).y - before) > 50, `the page scrolls from ${selector}`);
      assert.match(await page.textContent("#step"), /^Step 1 of/, selector);
    }
    await touch("#chart", -170);
    await at(page, 0);
    await touch("#chart");
    await page.waitForURL(/step=14/);
    await touch("#scrub", 150);
    await page.waitForURL(/step=30/);
  }
}
replaysOnAPhone.needsTouch = true;

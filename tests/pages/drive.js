// Runs one scenario in a headless browser: node drive.js chromium|firefox SCENARIO FOLDER. A test in `tests/` fills the folder.
// A console message, an uncaught error, a dialog or a request to anywhere else fails the scenario.
// Playwright is held at 1.64, since later ones send a command that Debian's Firefox lacks.
import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";
import * as frozen from "./frozen.js";
import * as replay from "./replay.js";
import * as site from "./site.js";

const [kind, name, folder] = process.argv.slice(2);
const scenario = { ...replay, ...site, ...frozen }[name];
// Only Chromium can be given a finger to drag with.
if (kind === "firefox" && scenario.needsTouch) process.exit();
const programs = kind === "firefox" ? ["firefox-esr", "firefox"] : ["chromium", "chromium-browser", "google-chrome"];
const executablePath = process.env.PATH.split(path.delimiter)
  .flatMap((directory) => programs.map((program) => path.join(directory, program)))
  .find((program) => fs.existsSync(program));
assert(executablePath, `${kind} is not on PATH. Run .ci/pages.`);

const server = http.createServer((request, response) => {
  const file = path.join(folder, decodeURIComponent(new URL(request.url, "http://localhost").pathname));
  const type = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" }[path.extname(file)];
  const headers = { "content-type": type, "cache-control": "max-age=3600" };
  if (type && file.startsWith(folder) && fs.existsSync(file)) response.writeHead(200, headers).end(fs.readFileSync(file));
  else response.writeHead(404).end();
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const roots = { disk: `${pathToFileURL(folder)}/`, served: `http://127.0.0.1:${server.address().port}/` };

const browser = await (kind === "firefox"
  ? firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true, "browser.sessionhistory.max_total_viewers": 0 } })
  : chromium.launch({
    executablePath,
    chromiumSandbox: process.getuid() !== 0,
    args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  }));
try {
  const device = { viewport: { width: 1280, height: 800 }, permissions: ["clipboard-read", "clipboard-write"], ...scenario.device };
  const context = await browser.newContext(kind === "firefox" ? { viewport: device.viewport } : device);
  const page = await context.newPage();
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("dialog", (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => {
    if (![roots.disk, roots.served, "data:"].some((root) => request.url().startsWith(root))) complaints.push(`requested ${request.url()}`);
  });
  const expected = JSON.parse(fs.readFileSync(path.join(folder, "expected.json"), "utf8"));
  try {
    await scenario(page, roots, expected);
  } finally {
    assert.deepEqual(complaints, []);
  }
} finally {
  await browser.close();
  server.close();
}

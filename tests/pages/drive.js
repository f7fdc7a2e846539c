// Runs one scenario in headless Chromium: node drive.js SCENARIO FOLDER. A test in `tests/` fills the folder.
// A console message, an uncaught error, a dialog or a request to anywhere else fails the scenario.
import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import * as replay from "./replay.js";
import * as site from "./site.js";

const [name, folder] = process.argv.slice(2);
const scenario = { ...replay, ...site }[name];
const executablePath = process.env.PATH.split(path.delimiter)
  .flatMap((directory) => ["chromium", "chromium-browser", "google-chrome"].map((program) => path.join(directory, program)))
  .find((program) => fs.existsSync(program));
assert(executablePath, "Chromium is not on PATH. Run .ci/pages.");

const server = http.createServer((request, response) => {
  const file = path.join(folder, decodeURIComponent(new URL(request.url, "http://localhost").pathname));
  const type = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" }[path.extname(file)];
  const headers = { "content-type": type, "cache-control": "max-age=3600" };
  if (type && file.startsWith(folder) && fs.existsSync(file)) response.writeHead(200, headers).end(fs.readFileSync(file));
  else response.writeHead(404).end();
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const roots = { disk: `${pathToFileURL(folder)}/`, served: `http://127.0.0.1:${server.address().port}/` };

const browser = await chromium.launch({
  executablePath,
  chromiumSandbox: process.getuid() !== 0,
  args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
try {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, permissions: ["clipboard-read", "clipboard-write"], ...scenario.device });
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

// Starts a page of the results site: sorting, searching, and the plots.

/** @param {Overview["players"][number]} player */
function pageOf(player) {
  return `students/${player.address}`;
}

/**
 * Shows some words beside the pointer, or hides them.
 * @param {{clientX: number, clientY: number}} event @param {string} words
 */
function tip({ clientX, clientY }, words) {
  const box = byId("tip");
  box.hidden = !words;
  box.textContent = words;
  box.style.left = `${clamp(clientX - box.offsetWidth / 2, 4, document.documentElement.clientWidth - box.offsetWidth - 4)}px`;
  box.style.top = `${clientY - box.offsetHeight - 14}px`;
}

/**
 * Lower case and without accents, so that a name can be typed on any keyboard.
 * @param {string} text
 */
function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  const bodies = [...table.tBodies].map((body) => ({ body, rows: [...body.rows] }));
  const headings = [...table.rows[0].cells];
  const words = new Intl.Collator(undefined, { numeric: true });
  headings.forEach((heading, column) => {
    heading.onclick = () => {
      const keyed = bodies.flatMap(({ body, rows }) => rows.map((row) => {
        const cell = row.cells[column];
        const text = cell.textContent ?? "";
        return { body, row, text, number: cell.matches(".name, .long") ? NaN : parseFloat(cell.dataset.key ?? text) };
      }));
      // Figures start with the largest, except those that are a place in some order.
      const rising = keyed.every(({ number }) => isNaN(number)) || /rank|round|place/i.test(heading.textContent ?? "");
      const current = heading.getAttribute("aria-sort");
      const way = (current ? current === "descending" : rising) ? 1 : -1;
      keyed.sort((a, b) => {
        if (isNaN(a.number) !== isNaN(b.number)) return isNaN(a.number) ? 1 : -1;
        return way * (isNaN(a.number) ? words.compare(a.text, b.text) : a.number - b.number);
      });
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", way > 0 ? "ascending" : "descending");
      keyed.forEach(({ body, row }) => body.append(row));
    };
  });
}

function startSite() {
  document.querySelectorAll("time").forEach((time) => (time.textContent = localTime(time.dateTime)));
  const ranks = document.getElementById("rank-data")?.textContent;
  if (ranks) rankPlot(JSON.parse(ranks));
  const table = /** @type {HTMLTableElement} */ (byId("table"));
  document.querySelectorAll("table").forEach(makeSortable);
  const data = document.getElementById("overview")?.textContent;
  /** Each plot's way to pick out the players that a search found. @type {((found: Set<number>) => void)[]} */
  const plots = [];
  const overview = /** @type {Overview | null} */ (data ? JSON.parse(data) : null);
  if (overview) {
    table.rows[0].cells[0].setAttribute("aria-sort", "ascending");
    // The standings come first: the plots are made once the page has been painted.
    requestAnimationFrame(() => setTimeout(() => {
      plots.push(heatMap(overview));
      if (document.getElementById("scatter")) plots.push(scatterPlot(overview));
      if (search.value) filter();
    }));
  }

  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const rows = [...document.querySelectorAll("tr")].filter((row) => row.closest("table:not(#rounds) > tbody")).map((row) => ({ row, names: plain(row.querySelector(".name, .long")?.textContent ?? "") }));
  const filter = () => {
    const wanted = plain(search.value);
    rows.forEach(({ row, names }) => (row.hidden = !names.includes(wanted)));
    byId("nobody").hidden = !wanted || rows.some(({ row }) => !row.hidden);
    const found = overview?.players.flatMap(({ name }, index) => (wanted && plain(name).includes(wanted) ? index : []));
    plots.forEach((pick) => pick(new Set(found)));
  };
  search.oninput = filter;
  // A square of the heat map leads to a player's heats with one opponent.
  if (location.hash.startsWith("#vs-") && !document.getElementById("against")) search.value ||= decodeURIComponent(location.hash.slice(4));
  // After Back, the browser puts the text in again without an event, as late as this.
  window.addEventListener("pageshow", () => setTimeout(() => search.value && filter()));
  if (document.getElementById("playoff")) startBracket();
}

startSite();

// Everything that the page says is already in it. This script chooses what shows, sorts, and
// takes a weighted mean. It reaches no verdict.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (name, properties, ...children) => {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
};
const valueOf = (cell) => ("value" in cell.dataset ? Number(cell.dataset.value) : cell.textContent);

function followLinks() {
  const reveal = (hash) => {
    const target = document.getElementById(hash.slice(1));
    for (let at = target; at; at = at.parentElement) if (at.matches("details")) at.open = true;
  };
  addEventListener("click", ({ target }) => reveal(target.closest("a")?.getAttribute("href") ?? ""));
  addEventListener("hashchange", () => reveal(location.hash));
  reveal(location.hash);

  const unfold = make("button", { type: "button", id: "unfold" }, "Open all findings");
  document.querySelector("#claims > .lead").after(make("p", {}, unfold));
  let open = false;
  unfold.onclick = () => {
    open = !open;
    for (const finding of all(".finding")) finding.open = open;
    unfold.textContent = `${open ? "Close" : "Open"} all findings`;
  };
}

function linkGraph() {
  const panel = document.getElementById("chosen");
  if (!panel) return;
  const nodes = all(".graph a");
  const choose = (href) => {
    const claim = document.getElementById(href.slice(1));
    const parts = all(":scope > :is(header, .facts, .gaps), .gist", claim);
    panel.replaceChildren(
      ...parts.map((part) => part.cloneNode(true)),
      make("a", { href }, "Figures, tables and methods"),
    );
    for (const copy of all("[id]", panel)) copy.removeAttribute("id");
    panel.scrollTop = 0;
    for (const node of nodes) {
      if (node.getAttribute("href") === href) node.setAttribute("aria-current", "true");
      else node.removeAttribute("aria-current");
    }
  };
  for (const node of nodes) {
    node.addEventListener("click", (event) => {
      // Where the panel has no room, the link leads to the claim itself.
      if (!panel.offsetParent) return;
      event.preventDefault();
      panel.ariaLive = "polite";
      choose(node.getAttribute("href"));
    });
  }
  choose(panel.dataset.first);
}

const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(table, heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of all("thead th", table)) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const rows = [...table.tBodies[0].rows].sort((...pair) => {
    const [a, b] = pair.map((row) => valueOf(row.cells[heading.cellIndex]));
    if (a === "" || b === "") return (a === "") - (b === "");
    return sign * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b));
  });
  table.tBodies[0].append(...rows);
}

function csvField(value) {
  if (typeof value === "number" || value === "") return value;
  // A spreadsheet would run text that starts like a formula.
  const text = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}

function download(table) {
  const headings = all("th[data-name]", table);
  const remarks = new Map(JSON.parse(table.dataset.remarks));
  const cellsOf = (row) => headings.map((heading) => valueOf(row.cells[heading.cellIndex]));
  const lines = [
    [...headings.map((heading) => heading.dataset.name), ...remarks.keys()],
    ...[...table.tBodies[0].rows].map((row) => [...cellsOf(row), ...remarks.values()]),
  ].map((fields) => `${fields.map(csvField).join(",")}\r\n`);
  // Without the byte order mark, Excel garbles anything but ASCII.
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  make("a", { href, download: table.dataset.file }).click();
}

function equipTable(table) {
  for (const heading of all("th[data-name]", table)) {
    const onclick = () => sortBy(table, heading);
    heading.prepend(make("button", { type: "button", onclick }, heading.firstChild));
  }
  const button = { type: "button", className: "download", onclick: () => download(table) };
  table.parentElement.after(make("button", button, "Download CSV"));
}

function forecast(outlook, stakes) {
  const chosen = {};
  for (const slider of all("input", outlook)) {
    chosen[slider.name] = slider.dataset.stops.split(" ")[slider.value];
    slider.ariaValueText = Number(chosen[slider.name]).toLocaleString("en");
    slider.nextElementSibling.textContent = slider.ariaValueText;
  }
  for (const block of all(".forecast", outlook)) {
    const shown = block.querySelector(".expected");
    const runsOf = (row) => chosen.runs && row.cells[1].dataset.value;
    const row = all("tbody tr", block).find(
      (row) => row.cells[0].dataset.value === chosen.items && [undefined, chosen.runs].includes(runsOf(row)),
    );
    if (!row) {
      shown.replaceChildren("No forecast for these numbers.");
      continue;
    }
    const verdict = row.querySelector(`[data-stakes=${stakes}]`).textContent;
    const needed = block.querySelector(`th[data-stakes=${stakes}] small`)?.textContent ?? "";
    const runs = chosen.runs && !runsOf(row) ? " Runs as they were." : "";
    shown.replaceChildren(
      document.getElementById("verdicts").content.querySelector(`.${verdict}`).cloneNode(true),
      make("div", {}, row.querySelector(".projected").textContent),
      make("small", {}, `Needed at ${stakes} stakes: ${needed}.${runs}`),
    );
  }
}

function lookUp() {
  const stakes = document.querySelector("[name=stakes]:checked").value;
  for (const part of all("#stakes [data-stakes]")) part.hidden = part.dataset.stakes !== stakes;
  for (const outlook of all(".outlook")) forecast(outlook, stakes);
}

function figure(value, unit) {
  // As `record.figure` rounds: from ten digits, with a half going to the even digit.
  const shown = (number, digits) =>
    new Intl.NumberFormat("en", { ...digits, roundingMode: "halfEven" }).format(number.toPrecision(10));
  if (unit === "number") {
    const size = Math.abs(value);
    return shown(value, size < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: size < 1000 ? 1 : 0 });
  }
  const text = shown(100 * value, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  return unit === "share" ? text.replace(/\.0$/, "") + "%" : text;
}

function weigh(form) {
  const sliders = all("input", form);
  const total = sliders.reduce((sum, slider) => sum + slider.valueAsNumber, 0);
  const shares = sliders.map((slider) => slider.valueAsNumber / total);
  sliders.forEach((slider, at) => {
    slider.ariaValueText = figure(shares[at] || 0, "share");
    slider.nextElementSibling.textContent = slider.ariaValueText;
  });
  const rows = all("tbody tr", form).map((row) => {
    const [, shown, recorded, ...parts] = row.cells;
    const mean = parts.reduce((sum, part, at) => sum + shares[at] * Number(part.dataset.value), 0);
    // The same mean must not be rounded in two ways.
    const same = Math.abs(mean - recorded.dataset.value) < 1e-9;
    shown.textContent = isNaN(mean) ? "–" : same ? recorded.textContent : figure(mean, form.dataset.unit);
    return { row, mean };
  });
  const sign = "lowestFirst" in form.dataset ? -1 : 1;
  rows.sort((a, b) => isNaN(a.mean) - isNaN(b.mean) || sign * (b.mean - a.mean) || 0);
  form.querySelector("tbody").append(...rows.map(({ row }) => row));
}

// The next step must be on the first screen, so the figures give way to it.
function makeRoom() {
  const figures = document.querySelector("details.figures");
  const end = document.querySelector(".way-on").getBoundingClientRect().bottom + scrollY;
  if (figures && end > innerHeight) figures.open = false;
}

document.body.classList.add("live");
makeRoom();
followLinks();
linkGraph();
all("table[data-file]").forEach(equipTable);
for (const shifts of all(".shifts details")) shifts.open = all("p", shifts).length <= 8;
for (const outlook of all(".outlook")) {
  all(".forecast > p", outlook).forEach((about, at) =>
    about.after(make("div", { className: "expected", ariaLive: at < 5 ? "polite" : "off" })),
  );
}
for (const form of all(".trial")) form.onsubmit = () => false;
for (const control of all("#stakes input, .outlook input")) control.oninput = lookUp;
lookUp();
for (const form of all(".weighting")) {
  form.oninput = () => weigh(form);
  form.onreset = () => setTimeout(form.oninput);
  weigh(form);
}

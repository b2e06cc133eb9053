// The server draws every view. This script sends what was typed, and keeps it until it is saved.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const view = one("#view");
const revision = () => one("[data-revision]")?.dataset.revision;
const ELSEWHERE = "The file was changed elsewhere, and this page now shows that version.";
let busy = false;

function address(path, more = {}) {
  const query = new URLSearchParams(location.search);
  for (const [key, value] of Object.entries(more)) {
    if (value === null) query.delete(key);
    else query.set(key, value);
  }
  return `${path}?${query}`;
}

function tell(text, working = false) {
  one("#status").textContent = text;
  one("#status").className = working ? "working" : "";
  clearTimeout(tell.fading);
  if (text && !working) tell.fading = setTimeout(() => tell(""), 6000);
}

// A message stands beside what caused it.
function complain(near, content, isHtml = false) {
  all(".refusal").forEach((old) => old.remove());
  const box = Object.assign(document.createElement("div"), { className: "refusal" });
  if (isHtml) box.innerHTML = content;
  else box.append(Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: content }));
  const place = near?.isConnected ? near : null;
  if (place?.matches("form")) place.querySelector(".buttons:last-child").before(box);
  else (place?.closest("main :is(p, li, .drop)") ?? one("h1")).after(box);
  box.scrollIntoView({ block: "nearest" });
  tell("");
}

function valueOf(field) {
  const inputs = all("input, select, textarea", field);
  const { kind } = field.dataset;
  let value = inputs[0]?.value.trim() ?? "";
  if (kind === "several") value = inputs.filter((input) => input.checked).map((input) => input.value);
  if (kind === "list") value = value.split("\n").map((line) => line.trim()).filter(Boolean);
  if (kind === "pairs") value = Object.fromEntries(all(".pair", field).map(pairOf).filter(([name]) => name));
  return Object.keys(value).length ? value : null;
}

function pairOf(pair) {
  const [name, value] = all("input", pair);
  // A list of values, or their opposite, stays what it is until it is typed over.
  const kept = pair.dataset.kept && value.value === value.defaultValue;
  return [name.value.trim(), kept ? JSON.parse(pair.dataset.kept) : value.value.trim()];
}

const wasEdited = (field) => JSON.stringify(valueOf(field)) !== field.shown;

function changesOf(form) {
  const at = JSON.parse(form.dataset.at);
  const fixed = Object.entries(JSON.parse(form.dataset.fixed)).map(([key, value]) => [[...at, key], value]);
  const sent = all("[data-kind]", form).filter((field) => ("new" in form.dataset ? valueOf(field) : wasEdited(field)));
  return [...fixed, ...sent.map((field) => [[...at, ...JSON.parse(field.dataset.at)], valueOf(field)])];
}

// Fields with unsaved typing move into the new page. Those with no place there are quoted.
function carryOver(typed) {
  const homeless = [];
  for (const [id, field] of typed) {
    const form = document.getElementById(id);
    const fresh = form && all("[data-kind]", form).find((other) => other.dataset.at === field.dataset.at);
    if (!fresh) {
      homeless.push(JSON.stringify(valueOf(field)));
      continue;
    }
    field.shown = fresh.shown;
    const suffix = `-${++carryOver.count}`;
    for (const part of all("[id], [for], [list], [aria-describedby]", field))
      for (const name of ["id", "for", "list", "aria-describedby"])
        if (part.hasAttribute(name)) part.setAttribute(name, part.getAttribute(name) + suffix);
    fresh.replaceWith(field);
    for (let at = field; at; at = at.parentElement) if (at.matches("details")) at.open = true;
  }
  return homeless;
}
carryOver.count = 0;
const unsaved = (except) =>
  all("form[id] [data-kind]")
    .filter((field) => wasEdited(field) && field.closest("form") !== except)
    .map((field) => [field.closest("form").id, field]);
// Typing in a claim or a view that was left, by its form.
let parked = [];

async function show({ saved, focus, elsewhere } = {}) {
  const response = await fetch(address("/view"));
  const text = await response.text();
  const typed = unsaved(saved);
  const held = document.activeElement;
  if (!response.ok) {
    view.innerHTML = `<main><h1>This cannot be opened</h1><p><a>Back to the start</a></p></main>`;
    one("main a").href = address("/", { argument: null });
    return complain(null, text, response.status === 422);
  }
  view.innerHTML = text;
  document.title = one("main").dataset.title;
  for (const field of all("[data-kind]")) field.shown = JSON.stringify(valueOf(field));
  const back = parked.filter(([id]) => document.getElementById(id));
  parked = [...parked, ...(elsewhere ? [] : typed)].filter(([id]) => !document.getElementById(id));
  const homeless = carryOver([...back, ...typed]);
  markGraph();
  if (elsewhere) {
    const kept = typed.length > homeless.length ? " What you typed is still here: save it to apply it." : "";
    const quoted = homeless.length ? ` The part that you were editing has changed. You had typed: ${homeless.join(", ")}` : "";
    if (typed.length) complain(typed.map(([id]) => document.getElementById(id)).find(Boolean), ELSEWHERE + kept + quoted);
    else tell(ELSEWHERE);
  }
  if (held.isConnected && held !== document.body) return held.focus();
  const target = focus && (one("#adding") ?? one(focus) ?? one("h1"));
  target?.setAttribute("tabindex", "-1");
  target?.focus({ preventScroll: Boolean(saved) });
}

function markGraph() {
  const bench = one(".bench");
  if (!bench) return;
  const [claims, moved] = [bench.dataset.claims, bench.dataset.moved].map((text) => JSON.parse(text));
  for (const link of all(".graph a")) {
    const id = claims[link.getAttribute("href").slice(1)];
    if (id === bench.dataset.chosen) link.setAttribute("aria-current", "true");
    link.classList.toggle("has-moved", moved.includes(id));
  }
  // The claim stays chosen when another becomes the weakest.
  history.replaceState(null, "", address("/", { claim: bench.dataset.chosen }));
}

async function working(near, work) {
  if (busy) return;
  busy = true;
  view.ariaBusy = "true";
  const slow = setTimeout(() => tell("Working…", true), 250);
  try {
    await work();
  } catch {
    complain(near, "The workbench does not answer. Is `validity open` still running? Nothing that you saved is lost.");
  } finally {
    clearTimeout(slow);
    if (one("#status").className) tell("");
    view.ariaBusy = "false";
    busy = false;
  }
}

async function go(href, focus = "h1") {
  history.pushState(null, "", href);
  tell("");
  await show({ focus });
}

async function send(near, path, body) {
  const response = await fetch(path, { method: "POST", body });
  if (response.ok) return response.json();
  if (response.status === 409) {
    await show({ elsewhere: true });
    if (!one(".refusal")) complain(null, `${ELSEWHERE} Your change was not made.`);
  } else if (response.status === 422) complain(near, await response.text(), true);
  else complain(near, "That failed, through a fault in Validity. Nothing was changed. The terminal has the details.");
}

async function ask(near, asked) {
  const next = await send(near, address("/act"), JSON.stringify({ ...asked, revision: revision() }));
  if (!next) return;
  const elsewhere = next.view || next.argument;
  history[elsewhere ? "pushState" : "replaceState"](null, "", address("/", { add: null, threat: null, rebuttal: null, results: null, ...next }));
  await show({ saved: near.closest("form") ?? !elsewhere, focus: elsewhere ? "h1" : "#chosen" });
  if (elsewhere) scrollTo(0, 0);
  const moved = all("#moved > span").length;
  tell(asked.action === "undo" ? "Undone." : next.argument ? "" : `Saved. ${moved ? `${moved} changed: ${one("#moved > span").textContent}` : ""}`);
}

// Each is [path, file].
async function upload(zone, dropped) {
  const files = dropped.filter(([path]) => !/(^|\/)\./.test(path));
  const { mostBytes, mostFiles } = document.body.dataset;
  if (!files.length) return complain(zone, "There is no file in that.");
  if (files.length > mostFiles || files.reduce((sum, [, file]) => sum + file.size, 0) > mostBytes)
    return complain(zone, `That is over the limit of ${mostBytes / 1e6} MB or ${mostFiles} files. Copy it into the workspace's folder instead.`);
  let folder = null;
  for (const [at, [name, file]] of files.entries()) {
    tell(`Copying ${at + 1} of ${files.length}…`, true);
    const saved = await send(zone, address("/upload", { name, folder }), file);
    if (!saved) return;
    ({ folder } = saved);
  }
  const paths = [...new Set(files.map(([path]) => `${folder}/${path.split("/")[0]}`))];
  await ask(zone, { action: zone.dataset.action, name: zone.dataset.name, paths });
}

async function filesOf(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((done, fail) => entry.file(done, fail))]];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length; )
    for (const inner of some) found.push(...(await filesOf(inner)));
  return found;
}

async function download(link) {
  const response = await fetch(link.href);
  if (!response.ok) return complain(link, await response.text(), response.status === 422);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: link.download }).click();
  tell(`Downloaded ${link.download}.`);
}

view.addEventListener("click", (event) => {
  const button = event.target.closest("[data-asks]");
  if (button) return working(button, () => ask(button, JSON.parse(button.dataset.asks)));
  const link = event.target.closest("a");
  const href = link?.getAttribute("href") ?? "";
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const claim = href.startsWith("#") && JSON.parse(one(".bench")?.dataset.claims ?? "{}")[href.slice(1)];
  let work;
  if (link.hasAttribute("download")) work = () => download(link);
  else if (claim) work = () => go(address("/", { claim, add: null }), "#chosen");
  else if (href.startsWith("/?")) work = () => go(href, href.includes("claim=") ? "#chosen" : "h1");
  else if (href.startsWith("#") && !document.getElementById(href.slice(1))) work = () => open(address("/download/report.html") + href, "_blank", "noopener");
  if (!work) return;
  event.preventDefault();
  working(link, work);
});

view.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const { goes, action, name } = form.dataset;
  working(form, () => (goes ? go(`${goes}&${new URLSearchParams(new FormData(form))}`) : ask(form, { action, name, changes: changesOf(form) })));
});

view.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  const files = [...target.files].map((file) => [file.webkitRelativePath || file.name, file]);
  target.value = "";
  working(target, () => upload(target.closest(".drop"), files));
});

view.addEventListener("input", ({ target }) => {
  const pair = target.closest(".pair");
  if (!pair || pair.nextElementSibling.matches(".pair")) return;
  const blank = pair.cloneNode(true);
  all("input", blank).forEach((input) => (input.value = ""));
  pair.after(blank);
});

// Dropped anywhere else, a file would replace the page.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const zone = one(".drop");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const dropped = [...event.dataTransfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const listed = dropped.map(([entry, file]) => (entry ? filesOf(entry) : [[file.name, file]]));
  if (zone) working(zone, async () => upload(zone, (await Promise.all(listed)).flat()));
});

addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea");
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !event.shiftKey && !typing) one("#undo")?.click();
});
addEventListener("popstate", () => working(null, show));

// Tells of long work, and of a change that an editor made to the argument or its data.
async function pulse() {
  if (new URLSearchParams(location.search).has("argument") && !document.hidden) {
    const [shown, wasBusy] = [revision(), busy];
    const now = await fetch(address("/pulse")).then((response) => response.json()).catch(() => null);
    if (now && busy && now.activity) tell(`${now.activity}…`, true);
    const changed = now && shown === revision() && (now.stale || now.revision !== shown);
    if (changed && !busy && !wasBusy) await working(null, () => show({ elsewhere: true }));
  }
  setTimeout(pulse, busy ? 300 : 700);
}

working(null, show);
setTimeout(pulse, 300);

// Data blocks, long lists, and the buttons that copy and save. Text only ever enters the page as text nodes.
"use strict";

const PAGE = 25;
const PRINTED = 500;
const byId = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString("en");
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const button = (text, click, more = {}) => el("button", { type: "button", click, ...more }, text);

const blocks = new Map();

function load(name) {
  if (!blocks.has(name)) blocks.set(name, parse(byId(`data-${name}`)));
  return blocks.get(name);
}

async function parse(block) {
  if (block.type === "application/json") return JSON.parse(block.textContent);
  const binary = atob(block.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

function line(kind, tag, text, note) {
  const parts = [el("span", { class: "tag" }, tag), el("span", { class: "text", dir: "auto" }, text)];
  return el(kind, { class: "line" }, parts, el("span", { class: "note" }, note));
}

const BLOCK = Number(document.querySelector("main").dataset.block);
const itemOf = async (list, at) => (await load(`${list}-${Math.floor(at / BLOCK)}`))[at % BLOCK];
const toGuideline = (number, ...content) => el("a", { href: `#guideline-${number}`, dir: "auto" }, content);
const heading = (tag, title, total) => el(tag, {}, title, " ", el("span", { class: "count" }, count(total)));

// A field is texts and links in a row. One with links alone lists them, one a line.
function fieldList(fields) {
  const piece = (each) => (Array.isArray(each) ? el("a", { href: `#${each[1]}`, dir: "auto" }, each[0]) : each);
  const value = (pieces) => el("dd", pieces.every(Array.isArray) ? { class: "links" } : { dir: "auto" }, pieces.map(piece));
  return el("dl", {}, fields.flatMap(([name, pieces]) => [el("dt", {}, name), value(pieces)]));
}

// The same markup as the `entry` macro in parts.html.
function entry([tag, text, note, fields]) {
  if (!fields.length) return el("li", {}, line("div", tag, text, note));
  return el("li", {}, el("details", {}, line("summary", tag, text, note), fieldList(fields)));
}

// A button that adds the next items to `list`, until it has `total`. `item(index)` may be asynchronous.
function pager(list, total, item) {
  let busy = false;
  const more = button("", async () => {
    const [first] = await more.add(PAGE);
    // The button may now be gone, and focus would go with it.
    if (first) fill(first, { tabindex: -1 }, []).focus();
  }, { class: "pager" });
  more.add = async (wanted) => {
    if (busy) return [];
    busy = true;
    const start = list.children.length;
    const items = await Promise.all(Array.from({ length: Math.min(wanted, total - start) }, (_, n) => item(start + n)));
    list.append(...items);
    const left = total - list.children.length;
    more.textContent = `Show ${count(Math.min(PAGE, left))} more${left > PAGE ? ` of ${count(left)}` : ""}`;
    more.dataset.printed = `The list is cut: these are the first ${count(total - left)} of ${count(total)}.`;
    more.hidden = !left;
    busy = false;
    return items;
  };
  return more;
}

// A list that starts with `first` of its items, with a button for the others.
async function paged(items, draw, first, kind = "entries") {
  const list = el("ul", { class: kind });
  const more = pager(list, items.length, (at) => draw(items[at], at));
  await more.add(first);
  return el("div", {}, list, more);
}

async function copyPrompt({ target }) {
  // From the data: the page spells out invisible characters, and the copy must be exact.
  const prompt = (await load("prompts"))[target.dataset.copy];
  let copied = true;
  try {
    await navigator.clipboard.writeText(prompt);
  } catch {
    // Plain HTTP and some previews have no clipboard API.
    getSelection().selectAllChildren(document.querySelectorAll("#prompt pre")[target.dataset.copy]);
    const exact = (event) => {
      event.clipboardData.setData("text/plain", prompt);
      event.preventDefault();
    };
    document.addEventListener("copy", exact, { once: true });
    copied = document.execCommand("copy");
  }
  target.previousElementSibling.textContent = copied ? "Copied" : "Selected: press Ctrl+C or ⌘C";
}

async function saveSuspects() {
  const href = URL.createObjectURL(new Blob([await load("suspects-csv")], { type: "text/csv" }));
  el("a", { href, download: "labels-to-correct.csv" }).click();
}

for (const node of document.querySelectorAll(".scripted")) node.hidden = false;
for (const node of document.querySelectorAll(".unscripted")) node.hidden = true;
for (const copy of document.querySelectorAll("[data-copy]")) {
  fill(copy, { click: copyPrompt, blur: () => copy.previousElementSibling.replaceChildren() }, []);
}
byId("save")?.addEventListener("click", saveSuspects);
for (const list of document.querySelectorAll("[data-list]")) {
  const more = pager(list, Number(list.dataset.count), async (at) => entry(await itemOf(list.dataset.list, at)));
  more.add(0).then(() => list.after(more));
  if (list.dataset.list === "wrong") addEventListener("beforeprint", () => more.add(PRINTED - list.children.length));
}
for (const body of document.querySelectorAll("#errors tbody")) {
  const later = [...body.querySelectorAll("[hidden]")];
  for (const row of later) row.remove();
  const first = body.children.length;
  const more = pager(body, first + later.length, (at) => Object.assign(later[at - first], { hidden: false }));
  more.add(0).then(() => body.closest(".frame").after(more));
}

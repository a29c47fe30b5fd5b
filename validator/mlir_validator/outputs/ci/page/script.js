"use strict";

const FIRST_FAILURES = 5;
const find = (selector) => document.querySelector(selector);
const report = JSON.parse(find("#report").textContent);
const outcomes = new Map(report.outcomes.map((outcome) => [outcome.name, outcome]));
const standings = new Map(report.standings.map((standing) => [standing.name, standing]));
const byName = new Intl.Collator("en", { numeric: true }).compare;
const number = (count) => count.toLocaleString("en");

// Strings become text nodes here, so nothing from the report is ever parsed as HTML.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function groupsOf(entries, keyOf) {
  const groups = new Map();
  for (const entry of entries) {
    const key = keyOf(entry);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(entry);
  }
  return [...groups].sort(([a], [b]) => byName(a, b));
}

function mark({ outcome, standing }, tag = "span") {
  const frame = standings.get(standing)?.fails ? "failing" : standing;
  const className = ["mark", outcome, frame].filter(Boolean).join(" ");
  const element = make(tag, { className }, outcomes.get(outcome)?.mark);
  if (tag === "span") element.setAttribute("aria-hidden", "true");
  return element;
}

function numbered(text) {
  const lines = text.trimEnd().split("\n");
  const width = String(lines.length).length;
  return lines.map((line, index) => `${String(index + 1).padStart(width)}  ${line}`).join("\n");
}

function storyOf(entry) {
  const facts = Object.entries({ ...entry.facts, "Check it alone": entry.command })
    .filter(([, value]) => value)
    .flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]);
  const title = make("summary", {}, entry.targetIsCut ? "The start of the target" : "The target");
  const target = entry.target && make("details", {}, title, make("pre", {}, numbered(entry.target)));
  return make("div", {}, entry.story && make("pre", {}, entry.story), make("dl", {}, ...facts), target);
}

function choose(entry) {
  find("#chosen").textContent = entry.id;
  const headline = make("p", {}, mark(entry), ` ${entry.headline}`);
  find("dialog > div").replaceChildren(headline, storyOf(entry));
  find("dialog").showModal();
}

function opener(button, entry) {
  button.title = `${entry.id}: ${entry.headline}`;
  button.setAttribute("aria-label", button.title);
  button.tabIndex = -1;
  button.onclick = () => choose(entry);
  return button;
}

function failuresOf(entries, most = FIRST_FAILURES) {
  const items = entries.slice(0, most).map((entry, index) => {
    const title = make("summary", {}, mark(entry), make("b", {}, entry.id), entry.headline);
    return make("details", { open: index === 0 }, title, storyOf(entry));
  });
  const onclick = () => {
    fill("#failures", entries, (all) => failuresOf(all, all.length));
    document.querySelectorAll("#failures > div > details > summary")[most].focus();
  };
  const more = make("button", { className: "more", onclick }, `Show all ${number(entries.length)}`);
  return entries.length > most ? [...items, more] : items;
}

function gridOf(entries) {
  const transforms = groupsOf(entries, (entry) => entry.transform).map(([name]) => name);
  const heading = (name, scope) => make("th", { scope, title: name }, make("span", {}, name));
  const rows = groupsOf(entries, (entry) => entry.kernel).map(([kernel, row]) => {
    const cells = new Map(transforms.map((name) => [name, make("td", {})]));
    for (const entry of row) cells.get(entry.transform).append(opener(mark(entry, "button"), entry));
    return make("tr", {}, heading(kernel, "row"), ...cells.values());
  });
  const head = make("tr", {}, make("th", {}), ...transforms.map((name) => heading(name, "col")));
  return [make("table", {}, make("thead", {}, head), make("tbody", {}, ...rows))];
}

function pairsOf(entries) {
  const folderOf = (entry) => entry.id.slice(0, entry.id.lastIndexOf("/") + 1);
  return groupsOf(entries, folderOf).flatMap(([folder, group]) => {
    const items = group.sort((a, b) => byName(a.id, b.id)).map((entry) => {
      const button = make("button", {}, mark(entry), entry.id.slice(folder.length));
      return make("li", {}, opener(button, entry));
    });
    const title = folder ? [make("h3", {}, `${folder} (${number(group.length)})`)] : [];
    return [...title, make("ul", {}, ...items)];
  });
}

function fill(section, items, build) {
  find(section).hidden = items.length === 0;
  find(`${section} > div`).replaceChildren(...build(items));
  const first = find(`${section} button[tabindex]`);
  if (first) first.tabIndex = 0;
}

function show() {
  const ticked = (group) => [...find(group).querySelectorAll(":checked")].map((box) => box.value);
  const allows = (names, name) => names.length === 0 || names.includes(name);
  const [verdicts, ranks] = [ticked("#outcomes"), ticked("#standings")];
  const words = find("#text").value.toLowerCase().split(/\s+/);
  const shown = report.entries.filter(
    (entry) =>
      allows(verdicts, entry.outcome) &&
      allows(ranks, entry.standing) &&
      words.every((word) => entry.searched.includes(word)),
  );
  find("#count").value = `${number(shown.length)} of ${number(report.entries.length)} entries`;
  fill("#failures", shown.filter((entry) => standings.get(entry.standing).fails), failuresOf);
  fill("#grid", shown.filter((entry) => entry.transform !== null), gridOf);
  fill("#pairs", shown.filter((entry) => entry.transform === null), pairsOf);
}

function addFilter(group, { name, label, count, meaning = "" }, sample) {
  const box = make("input", { type: "checkbox", value: name });
  find(group).append(make("label", { title: meaning }, box, sample, label, make("b", {}, number(count))));
}

// Thousands of buttons are one tab stop, and the arrow keys move among them.
function addArrowKeys(section) {
  const buttons = (parent) => [...parent.querySelectorAll("button")];
  const left = (button) => button.getBoundingClientRect().left;
  section.addEventListener("focusin", ({ target }) => {
    if (!target.matches("button")) return;
    section.querySelector("[tabindex='0']").tabIndex = -1;
    target.tabIndex = 0;
  });
  section.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (!target.matches("button") || event.altKey || event.ctrlKey || event.metaKey) return;
    const line = buttons(target.closest("tr") ?? section);
    const column = () => buttons(section).filter((button) => left(button) === left(target));
    const beside = (list, step) => list[list.indexOf(target) + step];
    const move = {
      ArrowLeft: () => beside(buttons(section), -1),
      ArrowRight: () => beside(buttons(section), 1), // On past a row's end, to reach a lone cell.
      ArrowUp: () => beside(column(), -1),
      ArrowDown: () => beside(column(), 1),
      Home: () => line[0],
      End: () => line.at(-1),
    }[key];
    if (!move) return;
    event.preventDefault();
    move()?.focus();
  });
}

function pointAtColumn({ target }) {
  const column = target.closest("td")?.cellIndex;
  [...find("thead tr").cells].forEach((cell, index) => cell.classList.toggle("pointed", index === column));
}

for (const entry of report.entries) {
  entry.searched = [entry.id, entry.headline, entry.story].join("\n").toLowerCase();
}
for (const outcome of report.outcomes) addFilter("#outcomes", outcome, mark({ outcome: outcome.name }));
for (const standing of report.standings) {
  const frame = mark({ standing: standing.name });
  frame.append("·");
  addFilter("#standings", standing, frame);
}
fill("#removed", report.removed, (names) => [make("pre", {}, names.join("\n"))]);
addArrowKeys(find("#grid"));
addArrowKeys(find("#pairs"));
for (const type of ["focusin", "mouseover"]) find("#grid").addEventListener(type, pointAtColumn);
Object.assign(find("#filters"), {
  hidden: false,
  oninput: show,
  onsubmit: (event) => event.preventDefault(),
  onreset: () => setTimeout(show), // The fields are cleared only after this event.
});
show();

// Making elements, and asking Python. Text is only ever added as text, never as markup.

const MOST_COLUMNS = 7;
const byId = (id) => document.getElementById(id);
const stored = JSON.parse(byId("answers").textContent); // Null when there is a server.

const app = {
  about: null, // What no edit changes.
  lesson: null, // The nodes and the steps.
  edits: [],
  step: 0,
  shape: null, // The tree as it is now shown.
  selected: 0,
  tab: "working",
};

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child || child === 0) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const colourOf = (place) => app.about.colours[place];
const swatch = (place) => html("i", { class: "swatch", style: { background: colourOf(place) } });
const quiet = (words) => html("p", { class: "quiet" }, words);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** `sides` has < for each column that is set left. */
function table([header, ...rows], sides = "<") {
  const line = (cells, tag) =>
    html("tr", {}, cells.map((cell, n) => html(tag, { class: sides[n] !== "<" && "figure" }, cell)));
  const body = html("tbody", {}, rows.map((row) => line(row, "td")));
  const whole = html("table", {}, html("thead", {}, line(header, "th")), body);
  return html("div", { class: "scrolls" }, whole);
}

/** A paragraph, a table or some sums, as `leafrule gain` prints them. */
function block(given) {
  if (given.rows) {
    const { rows, sides } = given;
    const isWide = rows[0].length > Math.max(MOST_COLUMNS, rows.length); // It has many classes.
    return isWide ? table(rows[0].map((_, n) => rows.map((row) => row[n]))) : table(rows, sides);
  }
  if (given.lines) return html("div", { class: "sums" }, given.lines.map((x) => html("p", {}, x)));
  return html("p", {}, given);
}

/** The answer to a question such as ("node", 3), about the tree with these edits. */
async function askWith(edits, ...question) {
  const name = question.join("/");
  if (stored) {
    if (name in stored) return stored[name];
    throw new Error("This file has no room for that. Run leafrule explore on the table to see it.");
  }
  const response = await fetch(`${name}?${encodeURIComponent(JSON.stringify(edits))}`).catch(() => {
    throw new Error("leafrule explore has stopped. Run it again, and open its new address.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const ask = (...question) => askWith(app.edits, ...question);

const queues = {};

/** One question of a kind at a time, and only if it `isWanted` by then, so that none pile up. */
function askInTurn(isWanted, kind, ...numbers) {
  const { lesson } = app;
  const whenFree = () => {
    if (app.lesson !== lesson || !isWanted()) throw new Error("");
    return ask(kind, ...numbers);
  };
  return (queues[kind] = Promise.allSettled([queues[kind]]).then(whenFree));
}

/** The selected node's working. The next step's is fetched meanwhile, to be ready at once. */
async function askSelectedNode(node) {
  const { lesson } = app;
  const upcoming = () => lesson.steps[app.step + 1]?.node;
  const known = (lesson.workings ??= new Map());
  const load = async (each) => {
    const isWanted = () => each === app.selected || each === upcoming();
    if (!known.has(each)) known.set(each, await askInTurn(isWanted, "node", each));
    return known.get(each);
  };
  const working = await load(node);
  if (upcoming() !== undefined) load(upcoming()).catch(() => {}); // It will be asked for again.
  return working;
}

/** A cross-validation is slow, so each tree's is remembered. */
const askValidated = (kind) => (app.lesson[kind] ??= askInTurn(() => true, kind));

function complain(error) {
  byId("problem").textContent = error ? error.message : "";
  byId("problem").hidden = !error;
}

/** Fill an element once its content is ready, unless newer content has been asked for since. */
async function fillLater(element, making) {
  element.awaited = making;
  element.setAttribute("aria-busy", "true");
  const content = await making.catch((error) => [quiet(error.message)]);
  if (element.awaited !== making) return;
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.replaceChildren();
  filled(element, {}, content).removeAttribute("aria-busy");
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

function later(making, meanwhile = "") {
  const element = html("div", {}, quiet(meanwhile));
  fillLater(element, making);
  return element;
}

function picker(id, label, options, chosen, onchange) {
  const select = html(
    "select",
    { id, onchange: () => onchange(Number(select.value)) },
    options.map(({ column, name }) => html("option", { value: column, selected: column === chosen }, name)),
  );
  return html("label", {}, label, select);
}

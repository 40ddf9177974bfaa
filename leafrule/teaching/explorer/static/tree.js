// Draws the tree: a card for each node, a ribbon for each branch, and a dot for each row.

const TRAY = { width: 128, height: 40, top: 27 }; // The part of a card that holds its dots.
const MOST_NUMBERED = 16; // With more rows, a dot is too small for its number.
const cards = new Map(); // Elements are kept from step to step, so that they can glide.
const edges = new Map();
const dots = new Map();
const typeface = getComputedStyle(document.body).fontFamily;
const ruler = document.createElement("canvas").getContext("2d");

/** Text in the largest type that fits, down to three quarters of `size`, and then cut short. */
function fitted(text, size, room, attributes) {
  ruler.font = `600 ${size}px ${typeface}`;
  const widthOf = (part) => ruler.measureText(part).width;
  const shrink = clamp(room / widthOf(text), 0.75, 1);
  let shown = text.slice(0, 60);
  while (shown.length > 2 && widthOf(shown) * shrink > room + 1) shown = shown.slice(0, -2) + "…";
  return svg("text", { ...attributes, "font-size": size * shrink }, shown);
}

function drawTree() {
  const { shape, selected } = app;
  const isUnfolded = app.tab === "size" || byId("unfold").getAttribute("aria-pressed") === "true";
  const layout = (camera.layout = layOut(shape, selected, isUnfolded));
  const way = new Set(app.tab === "size" ? [] : shape.ancestry(selected));
  const nodes = [...layout.places.keys()];
  const trays = dealDots(layout);
  keep(cards, nodes, "cards", newCard, (card, node) => drawCard(card, node, layout, way, trays.has(node)));
  keep(edges, nodes.slice(1), "edges", () => svg("path"), (edge, node) => drawEdge(edge, node, layout, way));
  drawDots(layout, trays);
  const isFolded = nodes.some((node) => shape.tester(node) && !layout.open.has(node));
  byId("unfold").hidden = app.tab === "size" || !(isUnfolded || isFolded);
  aimCamera(selected, app.tab === "size");
}

/** Have one element for each key, and no others. */
function keep(elements, keys, layer, create, update) {
  const wanted = new Set(keys);
  for (const [key, element] of elements) {
    if (!wanted.has(key) && elements.delete(key)) element.remove();
  }
  for (const key of keys) {
    const element = elements.get(key) ?? create(key);
    update(element, key);
    if (!elements.has(key)) elements.set(key, byId(layer).appendChild(element));
  }
}

function newCard(node) {
  const onkeydown = (event) => event.key === "Enter" && select(node);
  return svg("g", { "data-node": node, tabindex: 0, role: "button", onclick: () => select(node), onkeydown });
}

function select(node) {
  pause();
  if (app.tab === "size") setStep(app.lesson.steps.findIndex((x) => x.node === node && x.kind !== "start"));
  app.selected = node;
  openTab(app.tab === "own" ? "own" : "working");
}

function drawCard(card, node, layout, way, hasDots) {
  const { shape } = app;
  const [look, tester, { x, y }] = [shape.look(node), shape.tester(node), layout.places.get(node)];
  const isFolded = tester && !layout.open.has(node);
  const kind = tester ? "test" : shape.leaves.has(node) ? "leaf" : "waiting";
  const title = { test: tester?.test, leaf: look.label, waiting: "?" }[kind];
  const note = isFolded && `+ ${shape.sizes.get(node).toLocaleString("en")} leaves`;
  const number = shape.numbers.get(node) ?? "";
  const { edge, byHand } = app.lesson.nodes[node];
  const marks = { selected: way.size && node === app.selected, empty: !look.weight, own: byHand && kind !== "waiting" };
  card.setAttribute("class", ["card", kind, ...Object.keys(marks).filter((name) => marks[name])].join(" "));
  card.style.transform = `translate(${x}px, ${y}px)`;
  card.style.setProperty("--colour", colourOf(look.colour));
  const drawn = JSON.stringify([title, look.label, note, number, edge, look.rows, look.shares, hasDots]);
  if (card.drawn === drawn) return;
  card.drawn = drawn;
  const box = { x: -CARD.width / 2, width: CARD.width, height: CARD.height, rx: 10 };
  const behind = (by) => svg("rect", { ...box, class: "behind", x: box.x + by, y: by, width: box.width - 2 * by });
  card.replaceChildren();
  filled(card, {}, [
    svg("title", {}, [edge, title, look.rows, note].filter(Boolean).join(", ")),
    isFolded && [10, 5].map(behind),
    svg("rect", { ...box, class: "face" }),
    fitted(edge, 16, CARD.across - 6, { class: "answer", y: -8 }),
    fitted(title, 18, TRAY.width, { class: "title", y: 21 }),
    !hasDots && shareBar(look.shares),
    !hasDots && !app.about.hasClasses && kind !== "leaf" && fitted(`mean ${look.label}`, 13, 112, { class: "mean", y: 52 }),
    svg("text", { class: "rows", y: 79 }, number && svg("tspan", {}, `#${number} · `), look.rows),
    note && svg("text", { class: "note", y: CARD.height + 26 }, note),
  ]);
}

function shareBar(shares) {
  const width = TRAY.width - 8;
  let x = -width / 2;
  return shares.map(([colour, share]) => {
    const part = svg("rect", { class: "share", x, y: 36, width: share * width, height: 22, fill: colourOf(colour) });
    x += share * width;
    return part;
  });
}

function drawEdge(edge, node, { places }, way) {
  const { shape } = app;
  const [from, to] = [places.get(shape.parents.get(node)), places.get(node)];
  const [top, bottom] = [from.y + CARD.height - 4, to.y - 24];
  const middle = (top + bottom) / 2;
  edge.setAttribute("d", `M${from.x} ${top}C${from.x} ${middle + 10} ${to.x} ${middle - 10} ${to.x} ${bottom}`);
  edge.setAttribute("class", way.has(node) ? "edge way" : "edge");
  edge.style.strokeWidth = (way.has(node) ? 3.5 : 1.5) + (11 * shape.look(node).weight) / shape.look(0).weight;
}

/** Each row sits in the last card on its way, with the other rows of its colour. */
function dealDots({ open }) {
  const trays = new Map();
  for (const dot of app.about.dots) {
    let node = 0;
    while (open.has(node) && app.shape.tester(node)) node = app.lesson.turns[app.shape.testers.get(node)][dot[0]];
    if (!trays.has(node)) trays.set(node, []);
    trays.get(node).push(dot);
  }
  return trays;
}

function drawDots({ places }, trays) {
  const isNumbered = app.about.dots.length <= MOST_NUMBERED;
  for (const [node, rows] of trays) {
    const { lines, columns, pitch } = grid(rows.length, isNumbered ? 20 : 13);
    const { x, y } = places.get(node);
    rows.forEach(([row, colour], n) => {
      const across = x + (Math.floor(n / lines) - (columns - 1) / 2) * pitch;
      const down = y + TRAY.top + TRAY.height / 2 + ((n % lines) - (lines - 1) / 2) * pitch;
      const dot = dots.get(row) ?? newDot(row, colour, isNumbered);
      const transform = `translate(${across}px, ${down}px) scale(${pitch / 20})`;
      if (dot.drawn !== transform) dot.style.transform = dot.drawn = transform;
      dot.classList.toggle("followed", app.tab === "row" && row === followedRow - 1);
      if (!dots.has(row)) dots.set(row, byId("dots").appendChild(dot));
    });
  }
}

/** The fewest lines that give some dots the most room in a tray. */
function grid(count, widest) {
  let best = { pitch: 0 };
  for (let lines = 1; TRAY.height / lines > best.pitch && lines <= count; lines++) {
    const columns = Math.ceil(count / lines);
    const pitch = Math.min(widest, TRAY.height / lines, TRAY.width / columns);
    if (pitch > best.pitch) best = { lines, columns, pitch };
  }
  return best;
}

function newDot(row, colour, isNumbered) {
  const disc = { r: 9, fill: colourOf(colour) };
  const style = { transitionDelay: `${(row * 37) % 200}ms` }; // So that they flow, and do not jump as one.
  if (!isNumbered) return svg("circle", { ...disc, class: "dot", style });
  return svg("g", { class: "dot", style }, svg("circle", disc), svg("text", { y: 4 }, row + 1));
}

function forgetTree() {
  keep(cards, []);
  keep(edges, []);
}

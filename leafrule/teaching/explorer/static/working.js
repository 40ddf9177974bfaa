// The selected node's working: the verdict, the ranking, each attribute's sums, and the examples.

const [LONG_PLACE, LONG_OPENING] = [70, 360]; // Characters.
let areExamplesOpen = false;

function placeHeading(working) {
  const { shape, selected } = app;
  const tester = shape.testers.get(selected) ?? selected;
  const isChanged = shape.looks.has(selected) || tester !== selected;
  return [
    html("h2", { class: working.place.length > LONG_PLACE && "long" }, working.place),
    isChanged && quiet("Pruning has raised a branch here. This is the node as it was grown."),
  ];
}

async function workingPanel() {
  const node = app.selected;
  const working = await askSelectedNode(node);
  const examples = html(
    "details",
    { id: "examples", open: areExamplesOpen, ontoggle: () => (areExamplesOpen = examples.open) },
    html("summary", {}, working.examples.title),
    examplesTable(working.examples),
  );
  return [
    placeHeading(working),
    opening(working.opening),
    html("p", { id: "verdict" }, working.verdict),
    working.measures.length > 0 && ranking(node, working),
    working.remarks.map(quiet),
    working.examples.rows.length > 0 && examples,
  ];
}

/** With many classes, the counts would push the ranking out of sight. */
function opening(blocks) {
  if (JSON.stringify(blocks).length < LONG_OPENING) return blocks.map(block);
  return html("details", {}, html("summary", {}, "Class counts and impurity"), blocks.map(block));
}

function examplesTable({ header, rows }) {
  const lines = rows.map(([colour, number, ...cells]) => [[swatch(colour), number], ...cells]);
  return table([header, ...lines], "<".repeat(header.length));
}

function ranking(node, working) {
  const ranked = working.options.filter((each) => each.hasTest);
  const longest = Math.max(...ranked.flatMap((each) => each.figures.map((text) => text.length)));
  const style = { width: `${0.66 * longest}rem` }; // The same on each line, so that bars compare.
  const figures = (texts) => texts.map((text) => html("span", { class: "figure", style }, text));
  const heading = html("div", { class: "rank heading" }, html("span", {}, "attribute"), html("span"), figures(working.measures));
  const lines = ranked.map((each) => {
    const bar = html("span", { class: "bar" }, html("i", { style: { width: `${100 * each.length}%` } }));
    const name = html("span", { class: "attribute", title: each.name }, each.name, each.remark && html("small", {}, each.remark));
    const summary = html("summary", { class: each.isChosen ? "rank chosen" : "rank" }, name, bar, figures(each.figures));
    const details = html("details", {}, summary);
    const fill = () => {
      const plots = each.isNumber && later(cutsPlot(node, each.column));
      details.append(html("div", { class: "sheet" }, plots, each.blocks.map(block)));
    };
    details.addEventListener("toggle", fill, { once: true });
    return details;
  });
  return html("div", { id: "ranking" }, heading, lines);
}

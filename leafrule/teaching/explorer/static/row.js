// One row's way down the finished tree, and its rule.

let followedRow = 1;

async function rowStory() {
  const row = followedRow;
  const story = await ask("row", row);
  if (app.tab === "row" && row === followedRow) {
    setStep(lastStep(), story.leaf);
    say(`Row ${row}`, story.outcome);
    drawTree();
  }
  const turns = story.turns.map(([value, branch]) => html("li", {}, html("b", {}, value), html("span", {}, branch)));
  return [
    html("ol", { id: "turns" }, turns),
    html("p", { id: "verdict" }, swatch(story.colour), story.outcome),
    html("p", { id: "rule" }, story.rule),
    table(story.cells, "<<"),
  ];
}

async function rowPanel() {
  const last = app.about.rowsToFollow;
  const story = html("div");
  const follow = (row) => {
    input.value = followedRow = clamp(Math.round(row) || 1, 1, last);
    return fillLater(story, rowStory());
  };
  const input = html("input", { id: "row", type: "number", min: 1, max: last, onchange: () => follow(input.value) });
  await follow(followedRow);
  return [
    html(
      "div",
      { class: "controls" },
      html("label", {}, "Row", input),
      html("button", { onclick: () => follow(followedRow - 1) }, "Previous"),
      html("button", { id: "next-row", onclick: () => follow(followedRow + 1) }, "Next"),
    ),
    story,
  ];
}

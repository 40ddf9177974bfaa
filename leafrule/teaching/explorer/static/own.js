// Your own tree: change a node, let the learner finish, and see both trees' accuracy.

/** Learn again with other edits, and select the node that these branches lead to. */
async function relearn(edits, at) {
  pause();
  byId("panel").setAttribute("aria-busy", "true");
  try {
    app.lesson = await askWith(edits, "lesson");
  } catch (error) {
    byId("panel").removeAttribute("aria-busy");
    return complain(error);
  }
  app.edits = edits;
  const way = [0];
  for (const branch of at) way.unshift(app.lesson.nodes[way[0]]?.children?.[branch]);
  const { parents } = Shape.atStep(lastStep()).survey();
  forgetTree();
  setStep(lastStep(), way.find((node) => parents.has(node)));
  openTab("own");
}

function undo() {
  if (app.edits.length) relearn(app.edits.slice(0, -1), app.edits.at(-1).at);
}

let savedEdits = null;
const hasUnsavedEdits = () => app.edits.length > 0 && app.edits !== savedEdits;

async function saveModel() {
  const { edits } = app;
  const { name, text } = await ask("model");
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  html("a", { href, download: name }).click();
  savedEdits = edits;
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function scoreboard() {
  const { rows, notes } = await askValidated("scores");
  return [html("div", { id: "scores" }, table(rows)), notes.map(quiet)];
}

async function nodeEditor() {
  const node = app.selected;
  const working = await askSelectedNode(node);
  const edit = (change) => relearn([...app.edits, { at: working.at, ...change }], working.at);
  const { options } = working;
  const plots = html("div");
  let option = options.find((each) => each.isChosen) ?? options[0];
  const use = html("button", { id: "use-attribute", class: "primary", onclick: () => edit({ attribute: option.name }) }, "Test it");
  const show = (column) => {
    option = options.find((each) => each.column === column);
    use.disabled = !option.hasTest;
    const onchoose = (threshold) => edit({ attribute: option.name, threshold });
    return fillLater(plots, option.isNumber ? cutsPlot(node, column, onchoose) : Promise.resolve(option.blocks.map(block)));
  };
  if (option) await show(option.column);
  const cut = html("button", { id: "cut-off", disabled: !app.lesson.nodes[node].children, onclick: () => edit({}) }, "Make it a leaf");
  return [
    placeHeading(working),
    option ? html("div", { class: "controls" }, picker("attribute", "", options, option.column, show), use, cut) : quiet("No attribute divides these rows."),
    plots,
  ];
}

async function ownPanel() {
  const scores = later(scoreboard(), "Cross-validating…");
  if (stored) return [scores, quiet("To change the tree, run leafrule explore on the table.")];
  return [
    scores,
    html(
      "div",
      { class: "controls" },
      html("button", { id: "undo", disabled: !app.edits.length, onclick: undo }, "Undo"),
      html("button", { id: "save", onclick: () => saveModel().catch(complain) }, "Save the model"),
    ),
    html("hr"),
    await nodeEditor(),
  ];
}

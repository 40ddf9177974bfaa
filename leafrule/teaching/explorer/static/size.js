// Overfitting: a slider for the tree's size, the errors, and the regions of two numbers.

let regionColumns = null;

function showSize({ opensAt }, size) {
  const shape = new Shape();
  app.lesson.nodes.forEach((_, node) => {
    shape.take({ kind: opensAt[node] <= size.leaves ? "divide" : "stop", node });
  });
  app.shape = shape.survey();
  app.selected = 0;
  say("Sizing", size.text);
  drawTree();
}

/** Returns the plot, and the function that gives it a number of leaves. */
function regionsPlot({ across, up, boxes, points }) {
  const frame = plot(across, up, 380);
  const { x, y } = frame;
  const regions = svg("g", { id: "regions" });
  const r = points.length > 300 ? 2.6 : 3.6;
  draw(frame, regions, points.map(([a, b, colour]) => svg("circle", { class: "point", cx: x(a), cy: y(b), r, fill: colourOf(colour) })));
  const resize = (leaves) => {
    const shown = boxes.filter(({ from, until }) => from <= leaves && (until === null || leaves < until));
    regions.replaceChildren(
      ...shown.map(({ box: [left, right, low, high], colour }) =>
        svg("rect", { x: x(left), width: x(right) - x(left), y: y(high), height: y(low) - y(high), fill: colourOf(colour) }),
      ),
    );
  };
  return [frame.element, resize];
}

/** Likewise, with the choice of the two numbers. */
function regionsChooser() {
  const { numbers } = app.about;
  if (numbers.length < 2) return [null, () => {}];
  regionColumns ??= [numbers[0].column, numbers[1].column];
  const holder = html("div");
  let [leaves, resize] = [1, () => {}];
  const load = async () => {
    const columns = regionColumns;
    const [element, own] = regionsPlot(await ask("regions", ...columns));
    if (columns === regionColumns) (resize = own)(leaves);
    return [element];
  };
  const pickers = ["Across", "Up"].map((label, side) =>
    picker(`axis-${side}`, label, numbers, regionColumns[side], (column) => {
      const [own, other] = [regionColumns[side], regionColumns[1 - side]];
      const pair = [column, column === other ? own : other];
      regionColumns = side ? pair.reverse() : pair;
      regionColumns.forEach((each, n) => (byId(`axis-${n}`).value = each));
      fillLater(holder, load());
    }),
  );
  fillLater(holder, load());
  const note = quiet("The regions of a tree grown on these two numbers alone, with no more leaves.");
  return [html("div", {}, holder, html("div", { class: "controls" }, pickers), note), (count) => resize((leaves = count))];
}

async function sizePanel() {
  const { lesson } = app;
  byId("panel").replaceChildren(quiet("Cross-validating…"));
  const found = await askValidated("sizes");
  if (app.tab !== "size" || app.lesson !== lesson) return [];
  const { sizes } = found;
  const frame = plot(found.across, found.up, 380);
  draw(frame, ["first", "second"].map((kind, n) => curve(frame, sizes.map((x) => [x.place, x.heights[n]]), kind)));
  const moveCursor = cursor(frame, "first", "second");
  const readouts = [readout("leaves"), readout("training", "first"), readout("cross-validated", "second")];
  const [regions, resize] = regionsChooser();
  const onmove = (n) => {
    moveCursor(sizes[n].place, ...sizes[n].heights);
    [sizes[n].leaves, ...sizes[n].errors].forEach((text, place) => readouts[place][1](text));
    resize(sizes[n].leaves);
    showSize(found, sizes[n]);
  };
  return [
    html("div", { class: "readouts" }, readouts.map(([element]) => element)),
    slider("size", "The tree's size", sizes.map((x) => x.place), found.best, [frame], onmove),
    html("div", { class: "pair" }, html("div", {}, frame.element, quiet(found.note)), regions),
  ];
}

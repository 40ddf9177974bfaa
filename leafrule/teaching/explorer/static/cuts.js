// A number at one node: a histogram by class above the gain at every cut, and a threshold to drag.

function histogram({ axis, bars, counts }, margin) {
  const frame = plot({ name: "", ticks: [] }, counts, 112, margin, 6);
  const { x, y } = frame;
  const stacks = bars.map(([left, right, parts]) =>
    parts.map(([colour, low, high]) => {
      const width = Math.max(2, x(right) - x(left) - 1);
      return svg("rect", { x: x(left) + 0.5, width, y: y(high), height: y(low) - y(high), fill: colourOf(colour) });
    }),
  );
  draw(frame, stacks);
  frame.element.setAttribute("aria-label", `Rows of each class, by ${axis.name}`);
  return frame;
}

/** With `onchoose`, a threshold that is dropped or typed becomes the node's test. */
async function cutsPlot(node, column, onchoose) {
  const found = await ask("cuts", node, column);
  const { cuts, axis } = found;
  const margin = roomFor(found.counts, found.gains);
  const rows = histogram(found, margin);
  const gains = plot(axis, found.gains, 136, margin);
  const typed = html("input", { id: "threshold", "aria-label": "Threshold", size: 8, required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    onchoose(typed.value);
  };
  const form = onchoose && html("form", { class: "controls", onsubmit }, `${axis.name} ≤`, typed, html("button", { id: "use-threshold" }, "Use"));
  if (!cuts.length) return [form, quiet("No cut of this number has big enough branches."), rows.element];
  draw(gains, curve(gains, cuts.map((cut) => [cut.place, cut.height]), "second"));
  const [onRows, onGains] = [cursor(rows), cursor(gains, "second")];
  const words = html("p", { class: "cut" });
  const onmove = (n) => {
    onRows(cuts[n].place);
    onGains(cuts[n].place, cuts[n].height);
    words.textContent = cuts[n].text;
    typed.value = cuts[n].threshold;
  };
  const ondrop = () => onchoose?.(typed.value);
  const id = `cut-${column}`;
  const input = slider(id, "Cut", cuts.map((cut) => cut.place), found.start, [rows, gains], onmove, ondrop);
  input.addEventListener("pointerup", ondrop);
  input.addEventListener("keydown", (event) => event.key === "Enter" && ondrop());
  return [form, words, rows.element, gains.element, input];
}

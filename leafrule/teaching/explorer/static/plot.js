// A frame with two axes. Python gives every place as a share of an axis, from 0 to 1.

const PLOT = { width: 420, left: 54, right: 14, top: 24, bottom: 42 };

const roomFor = (...axes) =>
  Math.max(PLOT.left, ...axes.flatMap(({ ticks }) => ticks.map(([, text]) => 12 + 8 * text.length)));

/** An axis is a name and some ticks. Marks go in `marks`, and `x` and `y` say where. */
function plot(across, up, height, left = roomFor(up), bottom = PLOT.bottom) {
  const x = (share) => left + share * (PLOT.width - left - PLOT.right);
  const y = (share) => height - bottom - share * (height - bottom - PLOT.top);
  const marks = svg("g");
  const element = svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${PLOT.width} ${height}`, role: "img", "aria-label": `${up.name}, by ${across.name}` },
    up.ticks.map(([share, text]) => [
      svg("path", { class: "grid", d: `M${x(0)} ${y(share)}H${x(1)}` }),
      svg("text", { x: x(0) - 7, y: y(share) + 4, "text-anchor": "end" }, text),
    ]),
    across.ticks.map(([share, text]) => [
      svg("path", { class: "axis", d: `M${x(share)} ${y(0)}v5` }),
      svg("text", { x: x(share), y: y(0) + 19, "text-anchor": "middle" }, text),
    ]),
    svg("text", { class: "name", x: 2, y: 13 }, up.name),
    svg("text", { class: "name", x: x(0.5), y: y(0) + 37, "text-anchor": "middle" }, across.name),
    svg("path", { class: "axis", d: `M${x(0)} ${y(0)}H${x(1)}` }),
    marks,
  );
  return { element, marks, x, y };
}

function draw(frame, ...marks) {
  filled(frame.marks, {}, marks);
}

function curve({ x, y }, points, kind) {
  const d = "M" + points.map(([across, up]) => `${x(across)} ${y(up)}`).join("L");
  return svg("path", { class: `curve ${kind}`, d });
}

/** An upright line with a dot on each curve. Returns the function that moves it. */
function cursor(frame, ...kinds) {
  const line = svg("path", { class: "cursor" });
  const dots = kinds.map((kind) => svg("circle", { class: `knob ${kind}`, r: 6 }));
  draw(frame, line, dots);
  return (across, ...heights) => {
    line.setAttribute("d", `M${frame.x(across)} ${frame.y(0)}V${frame.y(1)}`);
    dots.forEach((dot, n) => filled(dot, { cx: frame.x(across), cy: frame.y(heights[n]) }, []));
  };
}

/** A slider over some places on an axis. Dragging in any of the frames moves it too. */
function slider(id, label, places, start, frames, onmove, ondrop = () => {}) {
  const input = html("input", { id, type: "range", max: places.length - 1, value: start, "aria-label": label });
  input.addEventListener("input", () => onmove(Number(input.value)));
  for (const { element, x } of frames) {
    const follow = (event) => {
      const box = element.getBoundingClientRect();
      const pointer = ((event.clientX - box.left) * PLOT.width) / box.width;
      const distances = places.map((place) => Math.abs(x(place) - pointer));
      input.value = distances.indexOf(Math.min(...distances));
      onmove(Number(input.value));
    };
    element.classList.add("drags");
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      follow(event);
    });
    element.addEventListener("pointermove", (x) => element.hasPointerCapture(x.pointerId) && follow(x));
    element.addEventListener("pointerup", (x) => element.hasPointerCapture(x.pointerId) && ondrop());
  }
  onmove(start);
  return input;
}

/** A large figure under its name. Returns the element, and the function that sets the figure. */
function readout(name, kind = "") {
  const figure = html("b");
  return [html("p", { class: `readout ${kind}` }, name, figure), (text) => (figure.textContent = text)];
}

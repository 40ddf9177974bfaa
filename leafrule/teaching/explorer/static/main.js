// The tabs, the buttons and the keys.

const PANELS = { working: workingPanel, own: ownPanel, size: sizePanel, row: rowPanel, coin: coinPanel };
const PAN_STEP = 120;

function openTab(tab) {
  const before = app.tab;
  document.body.dataset.tab = app.tab = tab;
  for (const button of document.querySelectorAll("nav button")) {
    button.setAttribute("aria-pressed", button.dataset.tab === tab);
  }
  if (before !== tab) {
    camera.isByHand = false;
    byId("panel").scrollTop = 0;
    measureView();
  }
  if (before !== tab && (before === "size" || before === "row")) setStep(app.step, app.selected);
  drawTree();
  complain(null);
  fillLater(byId("panel"), PANELS[tab]());
}

function stepTo(step) {
  pause();
  goTo(step);
}

const ACTIONS = {
  first: () => stepTo(0),
  back: () => stepTo(app.step - 1),
  play: playOrPause,
  forward: () => stepTo(app.step + 1),
  last: () => stepTo(lastStep()),
  "zoom-in": () => zoom(1.4),
  "zoom-out": () => zoom(1 / 1.4),
  fit: fitTree,
  unfold: () => {
    byId("unfold").setAttribute("aria-pressed", byId("unfold").getAttribute("aria-pressed") !== "true");
    drawTree();
    fitTree();
  },
};

// A presenter's clicker sends Page Up and Page Down.
const KEYS = {
  Home: "first", ArrowLeft: "back", PageUp: "back", " ": "play", ArrowRight: "forward",
  PageDown: "forward", End: "last", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "fit",
};
const PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

function onKey(event) {
  const { key, target } = event;
  if (target.matches("input:not([type=range])")) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return key === "z" ? undo() : undefined;
  if (target.matches("input, select") || (key === " " && target.matches("button, summary"))) return;
  if (event.shiftKey && key in PANS) pan(...PANS[key].map((way) => way * PAN_STEP), true);
  else if (key in KEYS) ACTIONS[KEYS[key]]();
  else return;
  event.preventDefault();
}

function listen() {
  for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
  for (const button of document.querySelectorAll("nav button")) {
    button.addEventListener("click", () => {
      pause();
      if (button.dataset.tab === "own" && app.step === 0) setStep(lastStep());
      openTab(button.dataset.tab);
    });
  }
  byId("step").addEventListener("input", (event) => stepTo(Number(event.target.value)));
  document.addEventListener("keydown", onKey);
  followPointers(byId("tree"));
  window.addEventListener("beforeunload", (event) => hasUnsavedEdits() && event.preventDefault());
  new ResizeObserver(() => {
    measureView();
    drawTree();
  }).observe(byId("view"));
}

async function start() {
  [app.about, app.lesson] = await Promise.all([ask("about"), ask("lesson")]);
  const { summary, target, names, notice } = app.about;
  byId("summary").textContent = summary;
  const keys = names.map((name, place) => html("li", {}, swatch(place), name));
  filled(byId("legend"), { class: names.length > 8 && "long" }, [html("li", {}, html("b", {}, target)), keys]);
  filled(byId("notice"), {}, [notice]).hidden = !notice;
  measureView();
  goTo(0);
  listen();
}

start().catch(complain);

// Replays the learner's steps. A shape is the tree at one moment.

const PHASES = { start: "Start", divide: "Growing", stop: "Growing", end: "Done" };
const PLAY_MILLISECONDS = { divide: 1500, other: 900 };
let player = null;

class Shape {
  testers = new Map(); // For each node with a test: the node that was grown with that test.
  looks = new Map(); // The figures that raising a branch has changed.
  leaves = new Set(); // Any other node without a test is still waiting for its turn.
  numbers = new Map();

  static atStep(step) {
    const shape = new Shape();
    for (const each of app.lesson.steps.slice(0, step + 1)) shape.take(each);
    return shape;
  }

  take({ kind, node, heir, looks }) {
    if (kind === "divide") this.testers.set(node, node);
    if (kind === "stop" || kind === "cut") this.leaves.add(node);
    if (kind === "cut") this.testers.delete(node);
    if (kind === "end") app.lesson.leaves.forEach((leaf, n) => this.numbers.set(leaf, n + 1));
    if (kind === "raise") {
      this.testers.set(node, this.testers.get(heir));
      for (const [place, look] of Object.entries(looks)) this.looks.set(Number(place), look);
    }
  }

  tester = (node) => app.lesson.nodes[this.testers.get(node)];
  children = (node) => this.tester(node)?.children ?? [];
  look = (node) => this.looks.get(node) ?? app.lesson.nodes[node];

  /** Each node's parent and number of leaves. Call it once the shape is complete. */
  survey() {
    const nodes = [0];
    this.parents = new Map([[0, null]]);
    for (const node of nodes) {
      for (const child of this.children(node)) {
        this.parents.set(child, node);
        nodes.push(child);
      }
    }
    this.sizes = new Map();
    for (const node of nodes.reverse()) {
      this.sizes.set(node, this.children(node).reduce((sum, x) => sum + this.sizes.get(x), 0) || 1);
    }
    return this;
  }

  /** From a node up to the root. */
  ancestry(node) {
    const found = [];
    for (let at = node; at !== null; at = this.parents.get(at)) found.push(at);
    return found;
  }
}

const lastStep = () => app.lesson.steps.length - 1;

function say(phase, words) {
  byId("phase").textContent = phase;
  byId("phase").dataset.phase = phase;
  byId("words").textContent = words;
}

/** Move to a step, with its node selected unless another is given. The caller draws the tree. */
function setStep(wanted, selected) {
  app.step = clamp(wanted, 0, lastStep());
  const { kind, node, text } = app.lesson.steps[app.step];
  app.shape = Shape.atStep(app.step).survey();
  app.selected = app.shape.parents.has(selected ?? node) ? (selected ?? node) : 0;
  say(PHASES[kind] ?? "Pruning", text);
  filled(byId("step"), { max: lastStep(), "aria-valuetext": text }, []).value = app.step;
  byId("count").textContent = `${app.step} / ${lastStep()}`;
}

function goTo(step) {
  setStep(step);
  openTab(app.tab === "own" || app.tab === "coin" ? app.tab : "working");
}

function pause() {
  clearTimeout(player);
  player = null;
  byId("play").textContent = "Play";
}

function playOn() {
  goTo(app.step === lastStep() ? 0 : app.step + 1);
  if (app.step === lastStep()) return pause();
  const { kind } = app.lesson.steps[app.step];
  player = setTimeout(playOn, PLAY_MILLISECONDS[kind] ?? PLAY_MILLISECONDS.other);
  byId("play").textContent = "Pause";
}

const playOrPause = () => (player ? pause() : playOn());

// Where the nodes go. A tree too large to read has its lightest subtrees folded.

const CARD = { width: 140, height: 84, across: 152, down: 134, note: 30 };
const READABLE = 0.68; // The least scale at which a card can be read on a projector.
const LEGIBLE = 0.45; // Or close up.
const MOST_CARDS = 900;
const MOST_TRIES = 150;

/** Each subtree is slid as close to its left neighbours as their outlines allow. */
function arranged(shape, open) {
  const childrenOf = (node) => (open.has(node) ? shape.children(node) : []);
  const nodes = [0];
  for (const node of nodes) nodes.push(...childrenOf(node));
  const offsets = new Map();
  const outlines = new Map(); // By level: the leftmost and the rightmost place.
  for (const node of [...nodes].reverse()) {
    const together = [];
    const children = childrenOf(node);
    const shifts = children.map((child) => joined(together, outlines.get(child)));
    const middle = (shifts.at(-1) ?? 0) / 2;
    children.forEach((child, n) => offsets.set(child, shifts[n] - middle));
    if (shape.tester(node) && !children.length) together.push([0, 0]); // Room for a fold's note.
    outlines.set(node, [[0, 0], ...together.map(([left, right]) => [left - middle, right - middle])]);
  }
  const places = new Map([[0, { x: 0, y: 0 }]]);
  for (const node of nodes.slice(1)) {
    const { x, y } = places.get(shape.parents.get(node));
    places.set(node, { x: x + offsets.get(node) * CARD.across, y: y + CARD.down });
  }
  const sides = outlines.get(0).flat();
  const left = (Math.min(...sides) - 0.5) * CARD.across;
  const width = (Math.max(...sides) + 0.5) * CARD.across - left;
  const bottoms = nodes.map((node) => places.get(node).y + (shape.tester(node) ? CARD.note : 0));
  const height = Math.max(...bottoms) + CARD.height;
  return { places, open, left, width, height };
}

/** Add an outline to the right of others, and return how far it was moved. */
function joined(together, outline) {
  const shared = outline.slice(0, together.length);
  const shift = Math.max(0, ...shared.map(([left], level) => together[level][1] - left + 1));
  outline.forEach(([left, right], level) => {
    together[level] = [together[level]?.[0] ?? left + shift, right + shift];
  });
  return shift;
}

/** The way to `focus` is always open. Then come the heaviest nodes, while `hasRoom` agrees. */
function opened(shape, focus, hasRoom, tries) {
  const open = new Set(shape.ancestry(focus));
  const testsBelow = (node) => shape.children(node).filter((x) => shape.tester(x) && !open.has(x));
  const waiting = [...open].flatMap(testsBelow);
  let cards = 0;
  for (let turn = 0; turn < tries && waiting.length; turn++) {
    const node = waiting.sort((a, b) => shape.look(a).weight - shape.look(b).weight).pop();
    const more = shape.children(node).length;
    if (cards + more <= MOST_CARDS && hasRoom(open.add(node))) {
      cards += more;
      waiting.push(...testsBelow(node));
    } else open.delete(node);
  }
  return open;
}

function layOut(shape, focus, isUnfolded) {
  const whole = arranged(shape, opened(shape, focus, () => true, MOST_CARDS));
  const { width, height, readable } = view;
  if (isUnfolded || scaleToFit(whole) >= readable * 0.9) return whole;
  const least = arranged(shape, new Set(shape.ancestry(focus)));
  const hasRoom = (open) => {
    const tried = arranged(shape, open);
    const fitsAcross = tried.width <= Math.max(least.width, width / readable);
    return fitsAcross && tried.height <= Math.max(least.height, height / readable);
  };
  return arranged(shape, opened(shape, focus, hasRoom, MOST_TRIES));
}

// Panning and zooming. The camera frames the tree by itself until a person moves it.

const MARGIN = 14;
const MOST_SCALE = 3.2;
const camera = { x: 0, y: 0, scale: 1, isByHand: false, layout: null };
const view = {}; // Measured only when it changes, as measuring makes the browser lay the page out.

function measureView() {
  const { width, height } = byId("tree").getBoundingClientRect();
  const typeScale = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const readable = width < 500 ? LEGIBLE : READABLE * typeScale;
  Object.assign(view, { width: width - 2 * MARGIN, height: height - 2 * MARGIN, typeScale, readable });
}

function scaleToFit(layout) {
  const { width, height } = view;
  return Math.min(MOST_SCALE * view.typeScale, width / layout.width, height / layout.height);
}

function moveCamera(change, glides = true) {
  const { x, y, scale } = Object.assign(camera, change);
  byId("world").classList.toggle("glides", glides);
  byId("world").classList.toggle("far", scale < 0.3);
  byId("world").style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
}

/** All of the tree if it can be read so, or if it `mustFit`; otherwise the part around a node. */
function aimCamera(node, mustFit) {
  const { layout } = camera;
  const { width, height } = view;
  const { x, y } = layout.places.get(node);
  const fitting = Math.max(scaleToFit(layout), mustFit ? 0 : view.readable * 0.9);
  const scale = camera.isByHand ? camera.scale : fitting;
  const isWithin = (place, room) => place > 0 && place < room;
  const isSeen =
    isWithin(camera.x + x * scale, width) && isWithin(camera.y + (y + CARD.height / 2) * scale, height);
  if (camera.isByHand && isSeen) return;
  const offset = (room, start, length, wanted) => {
    const half = room / 2 / scale;
    const middle = length < 2 * half ? start + length / 2 : clamp(wanted, start + half, start + length - half);
    return MARGIN + room / 2 - middle * scale;
  };
  moveCamera({
    scale,
    x: offset(width, layout.left, layout.width, x),
    y: offset(height, 0, layout.height, y + CARD.height),
  });
}

function fitTree() {
  camera.isByHand = false;
  aimCamera(app.selected, true);
}

function pan(across, down, glides) {
  moveCamera({ x: camera.x + across, y: camera.y + down, isByHand: true }, glides);
}

/** About a point of the window; or, gliding, about the middle of the view. */
function zoom(factor, point) {
  const box = byId("tree").getBoundingClientRect();
  const [x, y] = point ? [point.clientX - box.left, point.clientY - box.top] : [box.width / 2, box.height / 2];
  const scale = clamp(camera.scale * factor, scaleToFit(camera.layout) / 2, 3 * MOST_SCALE);
  const by = scale / camera.scale;
  moveCamera({ x: x - (x - camera.x) * by, y: y - (y - camera.y) * by, scale, isByHand: true }, !point);
}

/** One finger or the mouse pans, and two fingers or the wheel zoom. */
function followPointers(element) {
  const pointers = new Map();
  const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  element.addEventListener("pointerdown", (event) => pointers.set(event.pointerId, event));
  for (const name of ["pointerup", "pointercancel"]) {
    window.addEventListener(name, (event) => pointers.delete(event.pointerId));
  }
  element.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before || (!element.hasPointerCapture(event.pointerId) && distance(before, event) < 5)) return;
    element.setPointerCapture(event.pointerId); // Only now, or a click would miss its node.
    const other = [...pointers.values()].find((each) => each !== before);
    if (other) zoom(distance(event, other) / (distance(before, other) || 1), other);
    else pan(event.clientX - before.clientX, event.clientY - before.clientY, false);
    pointers.set(event.pointerId, event);
  });
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 500), event);
  });
}

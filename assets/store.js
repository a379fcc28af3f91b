// The scene and its history. This is the scene's only writer; scenes are never changed in place.

const HISTORY = 200;

const listeners = new Set();
const origins = new WeakMap();
let past = [];
let future = [];
let before = null; // the scene when the current gesture began

export let scene = null;
export let gesture = null; // {hold, quiet, inPanel} during a drag or a scrub

export function subscribe(listener) {
  listeners.add(listener);
}

export function announce() {
  for (const listener of listeners) listener();
}

export function isCurrent(other) {
  return other === scene || JSON.stringify(other) === JSON.stringify(scene);
}

export function valueAt(path, within = scene) {
  return path.split(".").reduce((value, key) => value?.[key], within);
}

function replaced(node, [key, ...rest], value) {
  const inner = rest.length ? replaced(node?.[key], rest, value) : value;
  if (JSON.stringify(inner) === JSON.stringify(node?.[key])) return node;
  if (!Array.isArray(node)) return { ...node, [key]: inner };
  return Array.from({ length: Math.max(node.length, Number(key) + 1) }, (_, i) =>
    i === Number(key) ? inner : (node[i] ?? 0),
  );
}

/** A copy of `base` with each [path, value] applied. */
export function withEdits(base, edits) {
  const next = edits.reduce((soFar, [path, value]) => replaced(soFar, path.split("."), value), base);
  // A place in one search's playback means nothing in another's.
  const stale = next.recipe !== base.recipe && next.display.stage === base.display.stage;
  return stale ? replaced(next, ["display", "stage"], null) : next;
}

export function edit(edits, options) {
  replace(withEdits(scene, edits), options);
}

/** Notes that the controls within `holder` were built for this scene. */
export function builtFor(holder, built) {
  origins.set(holder, built);
}

/** An edit by a control. One that is about to be replaced, because its part has changed kind, does nothing. */
export function editBy(control, edits) {
  editAsOf(origins.get(control.closest("[id$=-section], .panel")) ?? scene, edits);
}

/** Applies edits that were meant for an earlier scene, unless a part that they touch has since gone or changed kind. */
export function editAsOf(origin, edits) {
  const [then, now] = [withEdits(origin, edits), withEdits(scene, edits)];
  const kindOf = (path, within) => valueAt(path.replace(/[^.]+$/, "kind"), within);
  const stillThere = (path) => !path.includes(".") || valueAt(path.replace(/\.[^.]+$/, "")) !== null;
  if (edits.every(([path]) => stillThere(path) && kindOf(path, then) === kindOf(path, now))) replace(now);
}

/** A quiet change is not a step of the history. */
export function replace(next, { quiet = false } = {}) {
  if (next === scene) return;
  if (!gesture && !quiet) remember(scene);
  scene = next;
  announce();
}

function remember(earlier) {
  past = [...past.slice(1 - HISTORY), earlier];
  future = [];
}

/** Until `endGesture`, all changes are one step. `hold` is a window that keeps the axes still. */
export function beginGesture({ hold = null, quiet = false, inPanel = false } = {}) {
  if (gesture) endGesture();
  gesture = { hold, quiet, inPanel };
  before = scene;
  return gesture;
}

export function endGesture(which = gesture, { revert = false } = {}) {
  if (!gesture || which !== gesture) return;
  if (revert) scene = before;
  if (scene !== before && !gesture.quiet) remember(before);
  gesture = null;
  announce();
}

export function undo() {
  endGesture();
  if (!past.length) return;
  future = [...future, scene];
  [scene, past] = [past.at(-1), past.slice(0, -1)];
  announce();
}

export function redo() {
  endGesture();
  if (!future.length) return;
  past = [...past, scene];
  [scene, future] = [future.at(-1), future.slice(0, -1)];
  announce();
}

export function timeline() {
  return { scene, past, future };
}

export function setTimeline(other) {
  gesture = null;
  ({ scene, past = [], future = [] } = other);
  announce();
}

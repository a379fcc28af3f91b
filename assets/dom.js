// Small helpers for the page. Text only ever goes in as text.

export const find = (selector, within = document) => within.querySelector(selector);
export const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export function element(tag, { dataset = {}, ...properties } = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.dataset, dataset);
  made.append(...children);
  return made;
}

/** Gives `holder` just so many children, keeping those that it has. */
export function resize(holder, count, tag) {
  while (holder.children.length > count) holder.lastChild.remove();
  while (holder.children.length < count) holder.append(element(tag));
  return [...holder.children];
}

/** Even setting an attribute to the value that it has makes the browser check its styles. */
export function setData(node, name, value) {
  if (node.dataset[name] !== String(value)) node.dataset[name] = value;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Resolves once what has been drawn so far is on the screen. A hidden tab has no frames, so it gives up waiting. */
export function afterPaint() {
  return Promise.race([new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))), pause(100)]);
}

/** Listens on the whole page, so that it also serves elements that are yet to come. */
export function on(type, selector, handle) {
  const listener = (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  };
  document.addEventListener(type, listener, true);
}

export function nearestIndex(values, wanted, scale = (value) => value) {
  const distances = values.map((value) => Math.abs(scale(value) - scale(wanted)));
  return Math.max(0, distances.indexOf(Math.min(...distances)));
}

export function isTyping(event) {
  return Boolean(event.target.closest?.("textarea, input:not([type=range], [type=checkbox], [type=radio])"));
}

// What the page tells the user about itself: refusals, long work, and a lost connection.

import { element, find, setText } from "./dom.js";

const NOTICE_MS = 10_000;
const QUIET_MS = 400; // work that ends sooner is not worth a progress bar

const running = new Map();
let noticeTimer = 0;
let disconnected = false;

export function notify(text) {
  const notice = find("#notice");
  const close = element("button", { className: "btn btn-sm btn-quiet", onclick: dismiss }, "Close");
  notice.replaceChildren(element("span", {}, text), close);
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(dismiss, NOTICE_MS + 40 * text.length);
}

function dismiss() {
  find("#notice").hidden = true;
}

export function showProgress(owner, { progress, doing }, cancel) {
  if (!running.has(owner)) setTimeout(refresh, QUIET_MS + 10);
  running.set(owner, { since: performance.now(), ...running.get(owner), progress, doing, cancel });
  refresh();
}

export function endProgress(owner) {
  if (running.delete(owner)) refresh();
}

export function cancelWork() {
  for (const { cancel } of [...running.values()]) cancel();
}

export function setConnected(connected) {
  if (disconnected === !connected) return;
  disconnected = !connected;
  refresh();
}

export function isConnected() {
  return !disconnected;
}

function refresh() {
  const work = [...running.values()].find(({ since }) => performance.now() - since > QUIET_MS);
  const bar = find("#status progress");
  find("#status").hidden = !work && !disconnected;
  find("#work").classList.toggle("busy", Boolean(work) && !disconnected);
  find("#work").classList.toggle("disconnected", disconnected);
  setText(
    find("#status-text"),
    disconnected ? "Disconnected. Your work is kept; trying again…" : work?.doing || "Working",
  );
  if (work?.progress) bar.value = work.progress;
  else bar.removeAttribute("value");
}

// Decides which kept files are still needed. A tab cannot see another's scenes, so each posts a claim to its files.

import { dropFilesExcept } from "../files.js";
import { read, write } from "../storage.js";
import * as store from "../store.js";
import { randomHex } from "./parts.js";

const PREFIX = "regression-playground/";
const CLAIMS = `${PREFIX}claims/`;
const LAST_CLAIM = `${PREFIX}last-claim`;
const DAY_MS = 86_400_000;
const OPEN_DAYS = 60; // a tab that crashed, or was put to sleep, never says that it closed
const CLOSED_DAYS = 7; // a closed tab can be brought back

const own = CLAIMS + randomHex();
let claimed = "";

function entriesOf(area) {
  try {
    return Object.entries(window[area]).filter(([name]) => name.startsWith(PREFIX));
  } catch {
    return [];
  }
}

const keysIn = (area) => entriesOf(area).flatMap(([, text]) => text.match(/\b[0-9a-f]{64}\b/g) ?? []);

function keysOfTimeline() {
  const { scene, past, future } = store.timeline();
  return [...new Set([scene, ...past, ...future].map(({ data }) => data.source.key).filter(Boolean))].sort();
}

const keysOfTab = () => [...new Set([...keysOfTimeline(), ...keysIn("sessionStorage")])];

function claim(days) {
  const keys = keysOfTab();
  if (!keys.length && !read("localStorage", own)) return;
  write("localStorage", own, { keys, until: Date.now() + days * DAY_MS, closed: days === CLOSED_DAYS });
  write("sessionStorage", LAST_CLAIM, own);
}

function neededKeys() {
  for (const [name] of entriesOf("localStorage").filter(([each]) => each.startsWith(CLAIMS))) {
    if (!(read("localStorage", name)?.until > Date.now())) localStorage.removeItem(name);
  }
  return new Set([...keysOfTab(), ...keysIn("localStorage")]);
}

export function dropUnneededFiles() {
  claim(OPEN_DAYS);
  return dropFilesExcept(neededKeys);
}

export function keepClaiming() {
  // After a reload, this tab's earlier claim is closed. In a copy of a tab, it is the original's, and stays.
  const earlier = read("sessionStorage", LAST_CLAIM);
  if (earlier && read("localStorage", earlier)?.closed) localStorage.removeItem(earlier);
  store.subscribe(() => {
    const keys = keysOfTimeline().join();
    if (keys !== claimed) claim(OPEN_DAYS);
    claimed = keys;
  });
  document.addEventListener("visibilitychange", () => document.hidden || claim(OPEN_DAYS));
  addEventListener("pagehide", () => claim(CLOSED_DAYS));
  dropUnneededFiles();
}

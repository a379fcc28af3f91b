// Hands a file to the user.

import { element } from "./dom.js";

const LINGER_MS = 60_000; // the browser may still be reading a large file

export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINGER_MS);
}

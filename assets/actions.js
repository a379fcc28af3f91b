// One-off requests, one at a time and in order.

import { endProgress, isConnected, notify, showProgress } from "./notice.js";
import * as store from "./store.js";
import { requestFor } from "./surroundings.js";
import { ask } from "./transport.js";

let queue = Promise.resolve();
let pending = 0;

export function actionsPending() {
  return pending > 0;
}

/** Resolves with the reply. `overrides` replace fields of the request; `file` is sent along with it. */
export function request(action, args = {}, { file, ...overrides } = {}) {
  const run = async () => {
    const stop = new AbortController();
    const onProgress = (message) => showProgress(stop, message, () => stop.abort());
    const asked = { ...requestFor("action"), action, arguments: args, ...overrides };
    try {
      let reply = { busy: true };
      while (reply.busy) reply = await ask(asked, { direct: !isConnected(), file, signal: stop.signal, onProgress });
      return reply.invalid ? { refusal: reply.invalid } : reply;
    } catch {
      return stop.signal.aborted ? { cancelled: true } : { refusal: "The server cannot be reached.", offline: true };
    } finally {
      endProgress(stop);
      // Whoever waits for the reply acts on it first.
      setTimeout(() => {
        pending -= 1;
        store.announce();
      });
    }
  };
  pending += 1;
  store.announce();
  return (queue = queue.then(() => new Promise((resolve) => setTimeout(resolve))).then(run));
}

/** Runs an action, and applies its edits or its new scene as one step of the history. */
export async function perform(action, args, options) {
  const reply = await request(action, args, options);
  if (reply.refusal || reply.message) notify(reply.refusal ?? reply.message);
  if (reply.edits) store.edit(reply.edits);
  if (reply.scene) store.replace(reply.scene);
  return reply;
}

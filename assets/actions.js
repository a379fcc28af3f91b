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

/** Asks for as long as the server is busy. It never rejects: a failure is a `refusal`, and an abort is `cancelled`. */
export async function replyTo(asked, options) {
  try {
    let reply = { busy: true };
    while (reply.busy) reply = await ask(asked, options);
    return reply.invalid ? { refusal: reply.invalid } : reply;
  } catch {
    return options.signal.aborted ? { cancelled: true } : { refusal: "The server cannot be reached.", offline: true };
  }
}

/**
 * Resolves with the reply, and in it the scene that was `asked` about. `overrides` replace fields of the request, and
 * `file` is sent along with it. Long work that is `droppable` lets later actions pass, and ends if the model changes.
 */
export function request(action, args = {}, { file, droppable = false, ...overrides } = {}) {
  const run = async (letOthersPass) => {
    const stop = new AbortController();
    const asked = { ...requestFor("action"), action, arguments: args, ...overrides };
    const onProgress = (message) => {
      showProgress(stop, message, () => stop.abort());
      if (!droppable) return;
      letOthersPass();
      if (["data", "recipe"].some((part) => store.scene[part] !== asked.scene[part])) stop.abort();
    };
    const reply = await replyTo(asked, { direct: !isConnected(), file, signal: stop.signal, onProgress });
    endProgress(stop);
    // Whoever waits for the reply acts on it first.
    setTimeout(() => {
      pending -= 1;
      letOthersPass();
      store.announce();
    });
    return { ...reply, asked: asked.scene };
  };
  pending += 1;
  store.announce();
  return new Promise((resolve) => {
    queue = queue.then(() => new Promise((letOthersPass) => resolve(run(letOthersPass))));
  });
}

/** Runs an action, and applies its edits or its new scene as one step of the history. */
export async function perform(action, args) {
  const reply = await request(action, args, { droppable: true });
  if (reply.refusal || reply.message) notify(reply.refusal ?? reply.message);
  if (reply.edits) store.editAsOf(reply.asked, reply.edits);
  if (reply.scene) store.replace(reply.scene);
  return reply;
}

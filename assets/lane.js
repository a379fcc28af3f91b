// Keeps one part of the page in step with the scene: one request in flight, and the latest state always wins.

import { afterPaint, pause } from "./dom.js";
import { endProgress, isConnected, setConnected, showProgress } from "./notice.js";
import * as store from "./store.js";
import { ask } from "./transport.js";

const RETRY_MS = 700;
const LONG_MS = 400; // a job this slow is dropped once outdated

export class Lane {
  #running = false;
  #job = null;
  #answered = null;
  #wasLong = false;

  /**
   * `describe()` gives the request that is wanted now, or null for none yet. `show(reply, request)` draws.
   * `showEarly(instalment, request)` draws what arrives ahead of the reply.
   * `rest()` may delay the next request. `cancelled(request)` runs when the user stops a long job.
   */
  constructor({ describe, show, showEarly, rest = () => {}, cancelled = () => {}, changed }) {
    Object.assign(this, { describe, show, showEarly, rest, cancelled, changed });
  }

  get isBusy() {
    return this.#running;
  }

  get wasLong() {
    return this.#wasLong;
  }

  /** Asks again, although nothing has changed. */
  repeat() {
    this.#answered = null;
    this.update();
  }

  async update() {
    if (this.#running) return this.#dropIfOutdated();
    this.#running = true;
    try {
      while (this.#wanted()) {
        await this.rest();
        const wanted = this.#wanted();
        if (wanted) await this.#answer(wanted);
        // A callback costs the page some work, which must not delay the picture that has just been drawn.
        if (!store.gesture) await afterPaint();
      }
    } finally {
      this.#running = false;
      this.changed();
    }
  }

  #wanted() {
    const request = this.describe();
    const key = JSON.stringify({ ...request, mounted: null });
    return request && key !== this.#answered ? { request, key } : null;
  }

  #dropIfOutdated() {
    const job = this.#job;
    if (job?.since && performance.now() - job.since > LONG_MS && this.#wanted()?.key !== job.key) job.stop.abort();
  }

  async #answer({ request, key }) {
    const job = (this.#job = { key, stop: new AbortController(), since: 0 });
    const cancel = () => {
      this.#answered = key;
      job.stop.abort();
      this.cancelled(request);
    };
    const onProgress = (message) => {
      if (job.stop.signal.aborted) return;
      job.since ||= performance.now();
      showProgress(this, message, cancel);
      this.#dropIfOutdated();
    };
    const showEarly = async (instalment) => {
      if (job.stop.signal.aborted) return;
      this.#answered = null; // the last reply is no longer what is on show, even if this one is never finished
      await this.showEarly(instalment, request).catch(reportError);
    };
    const onInstalment = this.showEarly && showEarly;
    const direct = Boolean(store.gesture || onInstalment) || !isConnected();
    let reply;
    try {
      reply = await ask(request, { direct, signal: job.stop.signal, onProgress, onInstalment });
    } catch {
      if (job.stop.signal.aborted) return;
      setConnected(false);
      return await pause(RETRY_MS);
    } finally {
      this.#wasLong = Boolean(job.since) && performance.now() - job.since > LONG_MS;
      this.#job = null;
      endProgress(this);
    }
    setConnected(true);
    if (reply.busy) return;
    this.#answered = key;
    await this.show(reply, request);
  }
}

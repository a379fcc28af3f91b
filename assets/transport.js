// The three ways that a request reaches the server's one answering function.

import { findAll, pause } from "./dom.js";
import { keptFile } from "./files.js";

const CALLBACK_PATIENCE_MS = 2000;
const BUSY_MS = 600;
const VISITOR = Math.random().toString(36).slice(2);

const waiting = new Map();
let tickets = 0;
let resending = Promise.resolve();

export function awaitCallbacks() {
  const deliver = ({ target: { value } }) => {
    const gap = value.indexOf(" ");
    waiting.get(Number(value.slice(0, gap)))?.(JSON.parse(value.slice(gap)));
  };
  const observer = new MutationObserver((changes) => changes.forEach(deliver));
  for (const box of findAll("#mailboxes .reply")) observer.observe(box, { attributeFilter: ["value"] });
}

// Dash says nothing of a callback that fails, so one that stays silent is asked again by the route, which does.
function viaCallback(want, body, options) {
  const ticket = ++tickets;
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(viaFrame(body, options)), CALLBACK_PATIENCE_MS);
    waiting.set(ticket, (reply) => {
      clearTimeout(timer);
      resolve(reply);
    });
    window.dash_clientside.set_props(`${want}-request`, { value: `${ticket} ${body}` });
  }).finally(() => waiting.delete(ticket));
}

async function posted(address, options) {
  const response = await fetch(address, { method: "POST", ...options });
  if (!response.ok && response.status !== 413) throw new Error(`The server answered ${response.status}`);
  return response;
}

/** Reads lines of JSON: any of progress, any instalments, and then the reply. */
async function lastLine(response, { onProgress, onInstalment }) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      if ("progress" in message) onProgress(message);
      else if (message.more) await onInstalment(message);
      else return message;
    }
  }
  return JSON.parse(rest);
}

async function viaFrame(body, options) {
  const response = await posted("frame", { body, signal: options.signal });
  return options.onInstalment ? lastLine(response, options) : response.json();
}

async function viaJob(body, file, options) {
  const request = new Blob([body]);
  const headers = { "Request-Length": request.size, ...(file && { "Has-File": "yes" }) };
  options.onProgress({ progress: 0, doing: file ? "Sending the file" : "" });
  const sent = { body: file ? new Blob([request, file]) : body, headers, signal: options.signal };
  return lastLine(await posted("job", sent), options);
}

// One resend at a time, since those that wait usually find the table there by their turn.
function resent(body, key, options) {
  const send = async () => {
    const reply = await viaJob(body, null, options);
    return reply.missing ? viaJob(body, (await keptFile(key)) ?? new Blob(), options) : reply;
  };
  return (resending = resending.then(send, send));
}

/**
 * Resolves with the reply (`busy` means ask again), and rejects when the server cannot be reached or `signal` aborts.
 * A callback cannot send instalments, so a request that has them must be `direct`.
 */
export async function ask(request, { direct = false, file, ...options }) {
  const body = JSON.stringify({ ...request, visitor: VISITOR });
  let reply = { long: true };
  if (!file) reply = await (direct ? viaFrame(body, options) : viaCallback(request.want, body, options));
  if (reply.long) reply = await viaJob(body, file, options);
  if (reply.missing) reply = await resent(body, request.scene.data.source.key, options);
  if (reply.busy) await pause(BUSY_MS * (0.5 + Math.random()));
  return reply;
}

// Dash's core components set the lessons' Markdown. The page holds their scripts back, so that it starts sooner.

import { element, findAll } from "../dom.js";

/** Whether they are there. A script that fails to load is tried again the next time. */
export async function loadMarkdown() {
  for (const held of findAll("template.for-markdown")) {
    const src = held.content.firstChild.getAttribute("src");
    const { type } = await new Promise((done) => held.after(element("script", { src, onload: done, onerror: done })));
    if (type === "error") return false;
    held.remove();
  }
  return true;
}

// Follows what a delivery's attempts print.

import {bannerHeader} from "./banner.js";

const POLL_MS = 1000;
const MAX_CHARACTERS = 1_000_000;

let cursor = "";
let attempt = null;
let characters = 0;

function add(output, className, text) {
  output.append(Object.assign(document.createElement("span"), {className, textContent: text}));
  characters += text.length;
  while (characters > MAX_CHARACTERS) {
    characters -= output.firstChild.textContent.length;
    output.firstChild.remove();
  }
}

/** Returns whether there was anything new. */
async function readOn(output) {
  const response = await fetch(`${output.dataset.source}?cursor=${cursor}`, {headers: bannerHeader()});
  const tail = await response.json();
  const following = output.scrollHeight - output.scrollTop - output.clientHeight < 20;
  for (const item of tail.items) {
    if (item.attempt !== attempt) add(output, "attempt", `Attempt ${item.attempt}`);
    attempt = item.attempt;
    add(output, item.stream, item.text);
  }
  if (following) output.scrollTop = output.scrollHeight;
  cursor = tail.next_cursor;
  return tail.items.length > 0;
}

export async function followOutput() {
  const output = document.getElementById("output");
  // The page's own refresh reports a Rouse that does not answer.
  const more = output && !document.hidden && await readOn(output).catch(() => false);
  setTimeout(followOutput, more ? POLL_MS / 4 : POLL_MS);
}

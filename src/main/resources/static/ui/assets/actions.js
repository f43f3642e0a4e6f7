// Sends each action once, and shows its outcome in place, so that the page keeps its scroll position.

import {showBanner, warn} from "./banner.js";
import {settle} from "./guard.js";
import {parse, show, suspend} from "./live.js";

const PATIENCE_MS = 30000;

let actedAt = 0;
let patience;

function setBusy(busy) {
  document.body.ariaBusy = busy ? "true" : null;
  suspend(busy);
  clearTimeout(patience);
  // The user may stop a page from loading, and no event tells of that.
  if (busy) patience = setTimeout(() => setBusy(false), PATIENCE_MS);
}

/** Returns whether the browser stays on this page. */
async function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const response = await fetch(form.getAttribute("action"), {method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS)});
  const page = await parse(response);
  if (!response.ok) {
    warn(page.getElementById("problem")?.textContent ?? `Error ${response.status}. It is not known whether that was done.`);
  } else if (new URL(response.url).pathname !== location.pathname) {
    location.assign(response.url);
    return false;
  } else {
    if (!page.querySelector(".feedback[data-refused]")) form.reset();
    show(page, true);
    showBanner(page);
  }
  return true;
}

async function onSubmit(event) {
  const form = event.target;
  if (form.method !== "post") return;
  if (document.body.ariaBusy) return event.preventDefault();
  actedAt = Date.now();
  setBusy(true);
  if (!form.dataset.inPlace) return;
  event.preventDefault();
  const stays = await send(form, event.submitter).catch(() => {
    warn("Rouse did not answer. It is not known whether that was done.");
    return true;
  });
  if (stays) {
    if (event.submitter) settle(event.submitter, true);
    setBusy(false);
  }
}

function onClick(event) {
  const button = event.target.closest("form[method=post] button");
  const isSecondClick = event.detail > 1 && (button || Date.now() - actedAt < 1000);
  if (isSecondClick || button?.dataset.settling) event.preventDefault();
  if (!isSecondClick && button?.dataset.settling === "unexpected") warn("The page had just moved, so nothing was done. Try again.");
}

export function interceptActions() {
  addEventListener("click", onClick, {capture: true});
  addEventListener("submit", onSubmit);
  addEventListener("pageshow", event => event.persisted && setBusy(false));
}

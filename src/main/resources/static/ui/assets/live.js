// Keeps the page current: fetches it again every few seconds, and lets its times tick.

import {bannerHeader, showBanner} from "./banner.js";
import {guardingButtons} from "./guard.js";
import {morph} from "./morph.js";
import {localize, showTimes} from "./times.js";

const REFRESH_MS = 2000;
const PATIENCE_MS = 10000;
// A slow page waits this many times as long as it took.
const REST = 5;
// Rows must not move under a pointer that is on its way to a button. A finger gives no such warning, so it gets longer.
const AIMING_MS = {mouse: 600, touch: 4000, pen: 4000};

const main = document.querySelector("main");
const pulse = document.getElementById("pulse");
let aimingUntil = 0;
let refreshing = new AbortController();
let suspended = false;

export async function parse(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

export function show(page, afterAction) {
  const fresh = page.querySelector("main");
  const focused = document.activeElement;
  localize(fresh);
  guardingButtons(afterAction, () => morph(main, fresh));
  if (focused !== document.activeElement) focused.focus({preventScroll: true});
  morph(document.querySelector(".top form"), page.querySelector(".top form"));
  document.title = page.title;
}

/** A refresh that began before an action would show the page as it was then. */
export function suspend(during) {
  suspended = during;
  refreshing.abort();
  refreshing = new AbortController();
  aimingUntil = 0;
}

function report(tone, text) {
  pulse.className = tone;
  if (pulse.textContent !== text) pulse.textContent = text;
}

function isSelecting() {
  return !getSelection().isCollapsed;
}

async function refresh(stop) {
  const headers = bannerHeader();
  const response = await fetch(location.href, {headers, signal: AbortSignal.any([stop, AbortSignal.timeout(PATIENCE_MS)])});
  if (response.redirected) return location.reload();
  if (!response.ok) return report("bad", `Not updating: error ${response.status}`);
  const page = await parse(response);
  if (isSelecting()) return report("warn", "Paused while you select");
  if (document.getElementById("banner").dataset.banner) showBanner(page);
  if (Date.now() < aimingUntil) return report("warn", "Paused");
  show(page, false);
  report("good", "Live");
}

async function keepRefreshing() {
  const [began, stop] = [Date.now(), refreshing.signal];
  if (!document.hidden && !suspended) {
    await refresh(stop).catch(() => stop.aborted || report("bad", "Not updating: Rouse does not answer"));
  }
  setTimeout(keepRefreshing, Math.min(PATIENCE_MS, Math.max(REFRESH_MS, (Date.now() - began) * REST)));
}

export function keepCurrent() {
  localize(main);
  report("good", "Live");
  for (const type of ["pointermove", "pointerdown"]) {
    addEventListener(type, event => aimingUntil = Date.now() + (AIMING_MS[event.pointerType] ?? 0));
  }
  setInterval(() => isSelecting() || showTimes(main), 1000);
  setTimeout(keepRefreshing, REFRESH_MS);
}

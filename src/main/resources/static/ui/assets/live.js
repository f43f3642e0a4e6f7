// Keeps the page current: fetches it again every few seconds, and lets its times tick.

import {morph} from "./morph.js";

const REFRESH_MS = 2000;
const PATIENCE_MS = 10000;
const AIMING_MS = 600;
const UNITS = [["d", 86400], ["h", 3600], ["m", 60], ["s", 1]];

const main = document.querySelector("main");
const pulse = document.getElementById("pulse");
let clockOffset = 0;
let pointerMovedAt = 0;

function relative(time) {
  const seconds = Math.round((Date.parse(time.dateTime) - Date.now() - clockOffset) / 1000);
  if (seconds <= 0 && time.dataset.countdown) return "due now";
  const size = Math.abs(seconds);
  const index = UNITS.findIndex(([, length]) => size >= length);
  if (index < 0) return "just now";
  const [[unit, length], smaller] = UNITS.slice(index);
  const whole = Math.floor(size / length) + unit;
  if (seconds < 0) return `${whole} ago`;
  return smaller ? `in ${whole} ${Math.floor(size % length / smaller[1])}${smaller[0]}` : `in ${whole}`;
}

function showTimes(root) {
  for (const time of root.querySelectorAll("time")) time.firstChild.nodeValue = relative(time);
}

// Times are told by Rouse's clock, which the browser's may not match.
function localize(root) {
  clockOffset = Date.parse(root.dataset.now) - Date.now();
  for (const origin of root.querySelectorAll("[data-origin]")) origin.textContent = location.origin;
  showTimes(root);
}

function report(tone, text) {
  pulse.className = tone;
  if (pulse.textContent !== text) pulse.textContent = text;
}

function isSelecting() {
  return !getSelection().isCollapsed;
}

async function refresh() {
  const response = await fetch(location.href, {signal: AbortSignal.timeout(PATIENCE_MS)});
  if (response.redirected) return location.reload();
  if (!response.ok) return report("bad", `Not updating: error ${response.status}`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (isSelecting()) return report("warn", "Paused while you select");
  // Rows must not move under a pointer that is on its way to a button.
  if (Date.now() - pointerMovedAt < AIMING_MS) return;
  const fresh = page.querySelector("main");
  const focused = document.activeElement;
  localize(fresh);
  morph(main, fresh);
  if (focused !== document.activeElement) focused.focus({preventScroll: true});
  document.title = page.title;
  report("good", "Live");
}

async function keepRefreshing() {
  if (!document.hidden) await refresh().catch(() => report("bad", "Not updating: Rouse does not answer"));
  setTimeout(keepRefreshing, REFRESH_MS);
}

if (main.dataset.live) {
  localize(main);
  report("good", "Live");
  addEventListener("pointermove", () => pointerMovedAt = Date.now());
  setInterval(() => isSelecting() || showTimes(main), 1000);
  setTimeout(keepRefreshing, REFRESH_MS);
}

// Shows times as how long ago or how far ahead they are.

const UNITS = [["d", 86400], ["h", 3600], ["m", 60], ["s", 1]];

let clockOffset = 0;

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

export function showTimes(root) {
  for (const time of root.querySelectorAll("time")) time.firstChild.nodeValue = relative(time);
}

// Times are told by Rouse's clock, which the browser's may not match.
export function localize(root) {
  clockOffset = Date.parse(root.dataset.now) - Date.now();
  for (const origin of root.querySelectorAll("[data-origin]")) origin.textContent = location.origin;
  showTimes(root);
}

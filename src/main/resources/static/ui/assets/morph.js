// Makes a live element look like a fresh copy by changing only what differs, so that focus, typed input, scroll
// positions and opened details stay. An element with an id only ever becomes the element with that id.

// These are set in the browser, and a fresh copy never has them.
const OWN_ATTRIBUTES = ["open", "aria-disabled", "data-settling"];

export function morph(live, fresh) {
  if (live.nodeType !== Node.ELEMENT_NODE) {
    if (live.nodeValue !== fresh.nodeValue) live.nodeValue = fresh.nodeValue;
    return;
  }
  morphAttributes(live, fresh);
  // A script fills such an element from its source.
  if (!live.hasAttribute("data-source")) morphChildren(live, fresh);
}

function morphAttributes(live, fresh) {
  // What a form suggests, such as a message's recipient, must not change once the user has begun to fill it in.
  const keepsValue = isField(live) && isBegun(live.form);
  const kept = keepsValue ? [...OWN_ATTRIBUTES, "value"] : OWN_ATTRIBUTES;
  for (const name of live.getAttributeNames()) {
    if (!kept.includes(name) && !fresh.hasAttribute(name)) live.removeAttribute(name);
  }
  for (const {name, value} of fresh.attributes) {
    if (live.getAttribute(name) !== value && !(keepsValue && name === "value")) live.setAttribute(name, value);
  }
}

function isField(element) {
  return element.matches("textarea, input:not([type=hidden])");
}

function isBegun(form) {
  return [...form?.elements ?? []].some(element => isField(element) && element.value !== element.defaultValue);
}

function morphChildren(live, fresh) {
  const spare = Map.groupBy(live.childNodes, identity);
  const pairs = [...fresh.childNodes].map(child => [spare.get(identity(child))?.shift(), child]);
  spare.forEach(unmatched => unmatched.forEach(node => node.remove()));
  let place = live.firstChild;
  for (const [match, child] of pairs) {
    if (match) morph(match, child);
    if (match && match === place) place = place.nextSibling;
    else live.insertBefore(match ?? child, place);
  }
}

// A form counts by its action: a focused Resume button must never turn into Pause, nor Retry into Cancel.
function identity(node) {
  return [node.nodeName, node.getAttribute?.("id"), node.getAttribute?.("action")].join(" ");
}

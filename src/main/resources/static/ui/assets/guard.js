// A click that was aimed at one button must not hit another that has just taken its place.

const SETTLING_MS = 800;

const timers = new WeakMap();

/** Makes a button ignore clicks for a moment. `expected` says that the user's own action is the cause. */
export function settle(button, expected) {
  button.ariaDisabled = "true";
  button.dataset.settling = expected ? "expected" : "unexpected";
  clearTimeout(timers.get(button));
  timers.set(button, setTimeout(() => {
    button.ariaDisabled = null;
    delete button.dataset.settling;
  }, SETTLING_MS));
}

export function guardingButtons(expected, change) {
  const before = places();
  change();
  for (const [button, place] of places()) {
    if ([...before].some(([other, former]) => other !== button && overlap(place, former))) settle(button, expected);
  }
}

function places() {
  return new Map([...document.querySelectorAll("main form[method=post] button")].map(button => [button, button.getBoundingClientRect()]));
}

function overlap(one, other) {
  return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
}

// The banner that says what the last action did. It floats, so that it moves nothing else.

import {morph} from "./morph.js";

const banner = document.getElementById("banner");

/** With it, Rouse shows this page's own banner anew, and keeps any other for the page that it is meant for. */
export function bannerHeader() {
  return {"Rouse-Banner": banner.dataset.banner ?? ""};
}

export function showBanner(page) {
  morph(banner, page.getElementById("banner"));
}

/** For what Rouse itself could not say. */
export function warn(text) {
  const box = Object.assign(document.createElement("div"), {className: "feedback bad"});
  box.append(
      Object.assign(document.createElement("p"), {textContent: text}),
      Object.assign(document.createElement("button"), {className: "plain", ariaLabel: "Dismiss", textContent: "×"}));
  replace(box);
}

function replace(...content) {
  delete banner.dataset.banner;
  banner.replaceChildren(...content);
}

banner?.addEventListener("click", event => event.target.closest("button") && replace());

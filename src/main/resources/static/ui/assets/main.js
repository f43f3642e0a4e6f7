import {interceptActions} from "./actions.js";
import {keepCurrent} from "./live.js";
import {followOutput} from "./output.js";

// A graph may be larger than its frame.
function centreOnTrouble(graph) {
  const box = graph.querySelector(".failed") ?? graph.querySelector(".continued") ?? graph.querySelector(".running");
  if (!box) return;
  const [inner, frame] = [box.getBoundingClientRect(), graph.getBoundingClientRect()];
  graph.scrollBy(inner.x - frame.x - (frame.width - inner.width) / 2, inner.y - frame.y - (frame.height - inner.height) / 2);
}

interceptActions();
document.querySelectorAll(".graph").forEach(centreOnTrouble);
document.getElementById("compose")?.scrollIntoView({block: "nearest"});
if (document.querySelector("main").dataset.live) {
  keepCurrent();
  followOutput();
}

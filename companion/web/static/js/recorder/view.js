// Drawing the recorder: which of its parts are in view, its messages, and the words and chords.

import { aboutToChange } from "../taps.js";
import { h } from "../ui.js";

const READ_AHEAD = 0.25; // seconds by which the next section is shown before it sounds

export const dialog = document.getElementById("recorder");
export const part = (name) => document.getElementById(`recorder-${name}`);

let shownSection = null;
let shownBar = null;

/** `input` is "microphone" or "phone". */
export function showStep(step, input) {
  aboutToChange();
  const hadFocus = dialog.open && document.activeElement.closest("#recorder-controls");
  dialog.dataset.step = step;
  for (const element of dialog.querySelectorAll("[data-steps], [data-needs]")) {
    const { steps = step, needs = input } = element.dataset;
    element.hidden = !steps.split(" ").includes(step) || needs !== input;
  }
  if (hadFocus) part("controls").querySelector("button:not([hidden])")?.focus();
}

export function clearSong() {
  for (const name of ["facts", "from", "section", "bars", "words", "next"]) {
    part(name).replaceChildren();
  }
}

export function say(text) {
  part("news").textContent = text;
}

export function warn(text) {
  if (part("trouble").textContent !== text) aboutToChange();
  Object.assign(part("trouble"), { textContent: text, hidden: !text });
}

/** Show the section and the bar that sound at this second. */
export function showCues(sections, seconds) {
  const begun = sections.findLastIndex((section) => section.at <= seconds + READ_AHEAD);
  const [section, next] = sections.slice(Math.max(0, begun));
  if (section !== shownSection) {
    shownSection = section;
    part("section").textContent = section.name;
    part("bars").replaceChildren(...section.bars.map(([, chords]) => h("li", {}, chords)));
    part("words").replaceChildren(...section.words.map((line) => h("p", {}, line)));
    const coming = next ? [next.name, next.bars[0]?.[1], next.words[0]].filter(Boolean) : [];
    part("next").textContent = next ? `Next: ${coming.join(" · ")}` : "";
  }
  const bar = section.bars.findLastIndex(([at]) => at <= seconds);
  if (dialog.dataset.step !== "ready") {
    const lines = part("words").children; // which may not all fit on a phone
    const due = Math.floor((lines.length * (bar + 1)) / section.bars.length);
    const shown = bar > 0 ? lines[Math.min(due, lines.length - 1)] : part("section");
    if (`${begun} ${bar}` !== shownBar) shown?.scrollIntoView({ block: "nearest" });
    shownBar = `${begun} ${bar}`;
  }
  for (const [index, item] of [...part("bars").children].entries()) {
    if (index === bar) item.setAttribute("aria-current", "true");
    else item.removeAttribute("aria-current");
  }
}

/** `peak` is from 0 to 1. The needle falls slowly, so that it can be read. */
export function showLevel(peak) {
  const meter = part("level").querySelector("meter");
  meter.value = Math.max(20 * Math.log10(peak), meter.value - 3);
}

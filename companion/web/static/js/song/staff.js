// The section engraved, with a cursor. Its notes and chords can be clicked too.

import { get, url } from "../api.js";
import { state } from "../page.js";
import { h, on } from "../ui.js";
import { chooseChord } from "./chords.js";
import { chooseNoteAt } from "./grid.js";
import { between, byId, onSection, origin, place, section } from "./section.js";
import { onPlayhead } from "./transport.js";

const SIGNS = ".chord, .note:not(.chord .note), .rest";
const narrow = matchMedia("(max-width: 40rem)");
let engravings = new Map();
let revision;
let shown = null;
let bars = [];

document.head.append(h("link", { rel: "stylesheet", href: url("staff.css") }));

function engraving(at) {
  if (revision !== state.revision) [revision, engravings] = [state.revision, new Map()];
  const key = `${at} ${narrow.matches}`;
  if (!engravings.has(key)) {
    const asked = get("staff", { place: at, narrow: Number(narrow.matches) });
    engravings.set(
      key,
      asked.catch(() => void engravings.delete(key)),
    );
  }
  return engravings.get(key);
}

async function draw() {
  const [staff, coming] = [byId("staff"), engraving(place)];
  if (coming === shown) return;
  shown = coming;
  staff.setAttribute("aria-busy", "true");
  const engraved = await coming;
  if (coming !== shown || !engraved) return;
  staff.removeAttribute("aria-busy");
  staff.innerHTML = engraved.svg;
  bars = [...staff.querySelectorAll(".measure")].map((element, at) => {
    const { index, signs } = engraved.bars[at];
    const drawn = [...element.querySelectorAll(SIGNS)];
    const timed = drawn.length === signs.length ? drawn : []; // slashes are in no melody
    timed.forEach((sign, n) => {
      sign.dataset.at = signs[n];
    });
    element.dataset.bar = index;
    return { element, index, timed };
  });
}

onPlayhead((quarters) => {
  const lines = state.bar_quarters;
  const bar = bars.find(({ index }) => lines[index] <= quarters && quarters < lines[index + 1]);
  const cursor = byId("staff-cursor");
  cursor.hidden = quarters === null || !bar;
  if (cursor.hidden) return;
  const rules = bar.element.querySelectorAll(".staff > path");
  const [top, bottom] = [rules[0], rules[4]].map((rule) => rule.getBoundingClientRect());
  const stops = bar.timed.map((sign) => [Number(sign.dataset.at), sign.getBoundingClientRect().x]);
  if (!stops.length) stops.push([lines[bar.index], top.left]);
  stops.push([lines[bar.index + 1], top.right]);
  const x = between(quarters, ...[0, 1].map((side) => stops.map((stop) => stop[side])));
  const frame = cursor.parentElement.getBoundingClientRect();
  const height = bottom.y - top.y;
  cursor.style.cssText = `left: ${x - frame.x}px; top: ${top.y - frame.y - height / 3}px; height: ${(height * 5) / 3}px`;
  if (place + 1 < state.sections.length) engraving(place + 1); // ready for when it comes
});

on("click", "#staff [data-at]", (sign) => chooseNoteAt(Number(sign.dataset.at) - origin()));
on("click", "#staff .harm", (symbol) => {
  const bar = Number(symbol.closest(".measure").dataset.bar) - section().first_bar + 1;
  if (bar >= 1) chooseChord(bar);
});
narrow.addEventListener("change", draw);
onSection(draw);

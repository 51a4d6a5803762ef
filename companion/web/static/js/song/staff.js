// The section engraved, with a cursor. Its chords and notes can be tapped, and its notes dragged.

import { get, url } from "../api.js";
import { state } from "../page.js";
import { drag, h, on } from "../ui.js";
import { chooseChord } from "./chords.js";
import { chooseNote, chosenNote, onChoice } from "./grid.js";
import { between, byId, inTurn, onSection, origin, place, section } from "./section.js";
import { onPlayhead } from "./transport.js";

const SIGNS = ".chord, .note:not(.chord .note), .rest";
const REACH_PX = 24;
const MOST_KEPT = 24;
const narrow = matchMedia("(max-width: 40rem)");
const engravings = new Map();
let shown = null;
let bars = [];

document.head.append(h("link", { rel: "stylesheet", href: url("staff.css") }));

/** A section is engraved again only if it has changed, or one beside it, or the song's settings. */
function engraving(at) {
  const near = state.sections.slice(Math.max(0, at - 1), at + 2);
  const music = near.map(({ first_bar, locked, sounds_in, ...written }) => written);
  const key = JSON.stringify([at === 0, narrow.matches, state.engraved_with, music]);
  if (!engravings.has(key)) {
    const asked = get("staff", { place: at, narrow: Number(narrow.matches) });
    const { revision } = state;
    const keep = (engraved) => {
      if (engraved?.revision !== revision) engravings.delete(key); // it may be of a later song
      return engraved;
    };
    engravings.set(key, asked.catch(() => null).then(keep));
    if (engravings.size > MOST_KEPT) engravings.delete(engravings.keys().next().value);
  }
  return engravings.get(key);
}

async function draw() {
  if (document.querySelector(".page").hidden) return;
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
    const number = element.querySelector(".mNum tspan tspan"); // in the section, as all else counts
    if (number) number.textContent = Math.max(0, index + 1) || "";
    return { element, index, timed };
  });
  markChoice();
}

/** Each sign that belongs to a note of this section, with that note. A tied note has several. */
function noteSigns() {
  return [...byId("staff").querySelectorAll("[data-at]:not(.rest)")].flatMap((sign) => {
    const at = Number(sign.dataset.at) + 0.01;
    const note = section().notes.find(({ start, length }) => start <= at && at < start + length);
    return note ? [{ sign, note }] : [];
  });
}

function markChoice() {
  for (const { sign, note } of noteSigns()) sign.classList.toggle("chosen", note === chosenNote());
}

/** The note whose head is nearest to a pointer, since a head is smaller than a finger. */
function noteNear({ target, clientX, clientY }) {
  if (target.closest(".harm") || byId("staff").hasAttribute("aria-busy")) return null;
  const near = noteSigns().map(({ sign, note }) => {
    const { x, y, width, height } = sign.querySelector(".notehead").getBoundingClientRect();
    const away = Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    return { sign, note, away };
  });
  return near.filter(({ away }) => away < REACH_PX).sort((a, b) => a.away - b.away)[0];
}

/** A finger scrolls the page instead, and moves the chosen note with the buttons. */
function dragNote(staff, press) {
  const near = press.pointerType !== "touch" && press.button === 0 && noteNear(press);
  if (!near) return;
  const rules = near.sign.closest(".staff").querySelectorAll(":scope > path");
  const stepPx = (rules[1].getBoundingClientRect().y - rules[0].getBoundingClientRect().y) / 2;
  const lift = (steps) => {
    near.sign.style.translate = `0 ${(-steps * stepPx) / near.sign.getScreenCTM().d}px`;
  };
  let steps = 0;
  drag(staff, press, {
    move(_, dy) {
      steps = Math.round(-dy / stepPx);
      near.sign.classList.add("chosen");
      lift(steps);
    },
    async drop() {
      chooseNote(near.note, steps);
      await inTurn(() => {});
      if (!staff.hasAttribute("aria-busy") && near.sign.isConnected) lift(0); // it was refused
    },
    cancel: () => lift(0),
  });
}

onPlayhead((inTheSong) => {
  const quarters = inTheSong - origin();
  const line = (index) => state.bar_quarters[section().first_bar + index] - origin();
  const bar = bars.find(({ index }) => line(index) <= quarters && quarters < line(index + 1));
  const cursor = byId("staff-cursor");
  cursor.hidden = inTheSong === null || !bar || document.querySelector(".page").hidden;
  if (cursor.hidden) return;
  const rules = bar.element.querySelectorAll(".staff > path");
  const [top, bottom] = [rules[0], rules[4]].map((rule) => rule.getBoundingClientRect());
  const stops = bar.timed.map((sign) => [Number(sign.dataset.at), sign.getBoundingClientRect().x]);
  if (!stops.length) stops.push([line(bar.index), top.left]);
  stops.push([line(bar.index + 1), top.right]);
  const x = between(quarters, ...[0, 1].map((side) => stops.map((stop) => stop[side])));
  const frame = cursor.parentElement.getBoundingClientRect();
  const height = bottom.y - top.y;
  cursor.style.cssText = `left: ${x - frame.x}px; top: ${top.y - frame.y - height / 3}px; height: ${(height * 5) / 3}px`;
  if (place + 1 < state.sections.length) engraving(place + 1); // ready for when it comes
});

on("pointerdown", "#staff", dragNote);
on("pointermove", "#staff", (staff, pointer) => {
  staff.classList.toggle("on-note", Boolean(noteNear(pointer)));
});
on("click", "#staff", (_, click) => {
  const near = noteNear(click);
  if (near) chooseNote(near.note);
});
on("click", "#staff .harm", (symbol) => {
  const bar = Number(symbol.closest(".measure").dataset.bar) + 1;
  if (bar >= 1) chooseChord(bar);
});
narrow.addEventListener("change", draw);
onChoice(markChoice);
onSection(draw);

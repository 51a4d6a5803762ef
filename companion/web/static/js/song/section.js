// The section in view, which the address remembers, and how its times relate to the song's.

import { openDialog } from "../forms.js";
import { act, completeStatesWith, onState, state } from "../page.js";
import { holdLastTap } from "../taps.js";

export const byId = (id) => document.getElementById(id);

/** The section's place in the form, from 0. A song opens at its first sung section. */
export let place = Math.max(
  0,
  state.sections.findIndex((each) => each.kind !== "intro"),
);

const drawers = [];

export const section = () => state.sections[place];

/** Call `draw` now, and whenever the song or the section in view changes. */
export function onSection(draw) {
  drawers.push(draw);
  draw();
}

export function show(wanted) {
  place = Math.max(0, Math.min(wanted, state.sections.length - 1));
  history.replaceState(null, "", `#${place + 1}`);
  for (const draw of drawers) draw();
}

/** The address ends in a section's number, or in the id of a dialog to open. */
function followAddress() {
  const wanted = location.hash.slice(1);
  if (byId(wanted)?.matches("dialog")) openDialog(byId(wanted));
  show(Number(wanted) >= 1 ? Math.floor(Number(wanted)) - 1 : place);
}
followAddress();
addEventListener("hashchange", followAddress);

const known = new Map(); // each revision's sections, since the server sends only those that differ
completeStatesWith(({ since, ...sent }) => {
  const sections = sent.sections.map((each, at) => each ?? known.get(since)[at]);
  known.set(sent.revision, sections);
  return { ...sent, sections };
});
onState(() => show(place));

let last = Promise.resolve();

/** Run `step` after all earlier ones, so that it reads the song as they have left it. */
export function inTurn(step) {
  const done = last.then(step);
  last = done.catch(() => {});
  holdLastTap(done);
  return done;
}

/** Make one of the server's edits. Resolves to null if it is refused. */
export const edit = (name, fields, options) =>
  act("edit", { edit: name, ...fields }, { queue: true, ...options });

/** Whether the song has another section of this one's kind. */
export const hasOthers = ({ id, kind } = section()) =>
  state.sections.some((other) => other.kind === kind && other.id !== id);

/** Quarter notes from the song's start to a section's first bar line. */
export const origin = (of = section()) => state.bar_quarters[of.first_bar];

/** A section's bar lines, in quarter notes from its first. */
export function barLines(of = section()) {
  const lines = state.bar_quarters.slice(of.first_bar, of.first_bar + of.bars + 1);
  return lines.map((line) => line - lines[0]);
}

export const secondsAt = (quarters) => between(quarters, state.bar_quarters, state.bar_seconds);
export const quartersAt = (seconds) => between(seconds, state.bar_seconds, state.bar_quarters);

/** A section's seconds in the song, from any pickup. */
export function span(of = section(), withPickup = true) {
  const pickup = withPickup ? Math.min(0, of.notes[0]?.start ?? 0) : 0;
  return { from: secondsAt(origin(of) + pickup), to: state.bar_seconds[of.first_bar + of.bars] };
}

/** Read `value` off one rising scale onto another, along straight lines. */
export function between(value, from, to) {
  const at = Math.max(
    0,
    Math.min(
      from.findLastIndex((each) => each <= value),
      from.length - 2,
    ),
  );
  return to[at] + ((value - from[at]) / (from[at + 1] - from[at] || 1)) * (to[at + 1] - to[at]);
}

/** A note or chord with its sharps and flats as signs. */
export const signed = (name) => name.replaceAll("#", "♯").replace(/(?<=[A-G♭\d(])b|b(?=\d)/g, "♭");

/** Replace an element's children, and give the focus back to the one with the same data-key. */
export function redraw(element, children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...children.flat().filter(Boolean));
  if (key) element.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

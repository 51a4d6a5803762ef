// Choosing a bar's chord: each that fits the melody is heard in its place before it is used.

import { look } from "../page.js";
import { player } from "../player.js";
import { h, on } from "../ui.js";
import { byId, edit, inTurn, place, section, signed } from "./section.js";

let bar;

/** Open the choice for a bar of the section in view, counted from 1. */
export async function chooseChord(wanted) {
  bar = wanted;
  const { id, name, chords } = section();
  byId("chord-place").textContent = `${name}, bar ${bar}. Tap a chord to hear it under the melody.`;
  byId("chord-typed").value = chords[bar - 1];
  byId("chord-choices").replaceChildren(choice(chords[bar - 1], true));
  byId("chord-choice").showModal();
  const answer = await look("chords", { section: id, bar });
  if (answer && bar === wanted) {
    byId("chord-choices").append(...answer.chords.map((chord) => choice(chord, false)));
  }
}

function choice(chord, isNow) {
  const attributes = { "data-chord": chord, "aria-pressed": String(isNow) };
  return h("button", attributes, signed(chord), isNow && h("small", {}, "now"));
}

function hear() {
  const chords = byId("chord-typed").value;
  for (const button of byId("chord-choices").children) {
    button.setAttribute("aria-pressed", button.dataset.chord === chords);
  }
  player.play("try-chord", { place, bar, chords });
}

on("click", "[data-chord]", ({ dataset }) => {
  byId("chord-typed").value = dataset.chord;
  hear();
});
on("click", "#chord-hear", hear);
on("submit", "#chord-form", (_, event) => {
  event.preventDefault();
  const fields = { section: section().id, bar, chords: byId("chord-typed").value };
  inTurn(async () => (await edit("set_bar_chords", fields)) && byId("chord-choice").close());
});

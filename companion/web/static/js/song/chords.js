// Choosing a bar's chord: each that fits the melody is heard in its place before it is used.

import { openDialog, sendForm } from "../forms.js";
import { look } from "../page.js";
import { player } from "../player.js";
import { h, on } from "../ui.js";
import { byId, edit, inTurn, place, section, signed } from "./section.js";

let asked; // the section and the bar that the dialog is for

/** Open the choice for a bar of the section in view, counted from 1. */
export async function chooseChord(bar) {
  const { id, name, chords } = section();
  const wanted = { place, section: id, bar };
  asked = wanted;
  byId("chord-place").textContent = `${name}, bar ${bar}. Tap a chord to hear it under the melody.`;
  byId("chord-choices").replaceChildren(choice(chords[bar - 1], true));
  for (const id of ["plain-chords", "borrowed-chords"]) byId(id).replaceChildren();
  openDialog(byId("chord-choice"), { ...wanted, chords: chords[bar - 1] });
  const answer = await look("chords", { section: id, bar });
  if (!answer || asked !== wanted) return;
  const choices = (names) => names.map((name) => choice(name, name === chords[bar - 1]));
  byId("chord-choices").append(...choices(answer.chords));
  byId("plain-chords").replaceChildren(...choices(answer.plain));
  byId("borrowed-chords").replaceChildren(...choices(answer.borrowed));
}

function choice(chord, isNow) {
  const attributes = { "data-chord": chord, "aria-pressed": String(isNow) };
  return h("button", attributes, signed(chord), isNow && h("small", {}, "now"));
}

function hear() {
  const chords = byId("chord-typed").value;
  for (const button of document.querySelectorAll("#chord-choice [data-chord]")) {
    button.setAttribute("aria-pressed", button.dataset.chord === chords);
  }
  player.play("try-chord", { ...asked, chords });
}

on("click", "[data-chord]", ({ dataset }) => {
  byId("chord-typed").value = dataset.chord;
  hear();
});
on("click", "#chord-hear", hear);
on("submit", "#chord-form", (form, event) => {
  event.preventDefault();
  const { section, bar } = asked;
  sendForm(form, event.submitter, ({ chords }) =>
    inTurn(() => edit("set_bar_chords", { section, bar, chords })),
  );
});

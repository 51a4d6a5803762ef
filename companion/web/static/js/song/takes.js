// Takes of a section side by side: each can be heard, and one kept.

import { look } from "../page.js";
import { player } from "../player.js";
import { h, icon, on } from "../ui.js";
import { byId, edit, hasOthers, inTurn, place, section, signed } from "./section.js";

on("click", "#show-takes", () => {
  const { id, name, kind, locked } = section();
  byId("takes-of").replaceChildren(
    new Option(`For every ${kind}`, kind),
    new Option(`For ${name} alone`, id),
  );
  byId("takes-of").hidden = !hasOthers();
  byId("takes-note").textContent = locked.length
    ? "What you typed, locked or gave words to is the same in every take, until you unlock it."
    : "Hear them, and keep the one you like. It is then locked.";
  byId("takes").showModal();
  list();
});
on("change", "#takes-of", list);

async function list() {
  const name = byId("takes-of").value;
  byId("take-list").replaceChildren(h("li", { "aria-busy": "true" }, "Composing…"));
  await inTurn(() => {}); // the takes are counted from the one that is saved
  const answer = await look("takes", { place, name });
  if (name !== byId("takes-of").value) return;
  if (answer) byId("take-list").replaceChildren(...answer.takes.map((each) => take(each, name)));
  else byId("takes").close();
}
byId("takes").addEventListener("close", () => player.stop());

function take({ number, step, section: { chords, notes } }, name) {
  const hearing = {
    class: "play small",
    "data-sound": "try-take",
    "data-fields": JSON.stringify({ place, name, step }),
    "aria-pressed": "false",
    "aria-label": `Hear take ${number}`,
  };
  const keep = async () => {
    byId("take-list").inert = true; // a second step would count from the first
    const isKept = !step || (await inTurn(() => edit("another_take", { name, step })));
    byId("take-list").inert = false;
    if (isKept) byId("takes").close();
  };
  const keeping = {
    class: "small",
    "aria-label": `Keep take ${number}`,
    onclick: keep,
  };
  return h(
    "li",
    { class: "stack", "aria-current": !step && "true" },
    h("h3", {}, `Take ${number} `, !step && h("span", { class: "badge good" }, "now")),
    contour(notes),
    h(
      "ol",
      { class: "take-chords" },
      chords.map((chord) => h("li", {}, signed(chord))),
    ),
    h(
      "div",
      { class: "row" },
      h("button", hearing, icon("play"), icon("stop"), "Hear"),
      h("button", keeping, "Keep"),
    ),
  );
}

function contour(notes) {
  if (!notes.length) return null;
  const [start, end] = [notes[0].start, notes.at(-1).start + notes.at(-1).length];
  const pitches = notes.map((note) => note.midi);
  const [low, high] = [Math.min(...pitches), Math.max(...pitches)];
  const box = `${start} ${-high - 1} ${end - start} ${high - low + 3}`;
  const marks = notes.map((note) =>
    h("svg:rect", { x: note.start, y: -note.midi, width: 0.9 * note.length, height: 1 }),
  );
  const attributes = {
    class: "contour",
    viewBox: box,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  };
  return h("svg:svg", attributes, marks);
}

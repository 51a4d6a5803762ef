// The words: a line to type for each line of the melody, beside the section's prompt.

import { h, on } from "../ui.js";
import { byId, edit, inTurn, onSection, section } from "./section.js";

let drawnFor;
const inputs = () => [...byId("words").querySelectorAll("input")];

/** Lines are kept from one drawing to the next, since one of them may be being typed in. */
function draw() {
  const { id, words, prompt, notes_by_line: room, syllables_by_line: used } = section();
  const form = byId("words");
  if (id !== drawnFor) form.replaceChildren();
  drawnFor = id;
  const count = Math.max(1, room.length, words.length);
  while (form.children.length > count) form.lastChild.remove();
  while (form.children.length < count) form.append(line(form.children.length));
  inputs().forEach((input, at) => {
    const isBeingTyped = input === document.activeElement && input.value !== input.defaultValue;
    input.defaultValue = words[at] ?? "";
    if (!isBeingTyped) input.value = input.defaultValue;
    input.placeholder = room[at] ? `${room[at]} syllables` : "Words";
    const fit = input.nextElementSibling;
    fit.textContent = words[at] && room[at] ? `${used[at]} of ${room[at]}` : "";
    fit.className = used[at] === room[at] ? "badge good" : "badge";
  });
  byId("prompt").textContent = prompt;
}

function line(at) {
  const input = h("input", {
    "aria-label": `Words, line ${at + 1}`,
    autocomplete: "off",
    dir: "auto",
  });
  return h("label", {}, input, h("span"));
}

/** The index of the note with which each line starts, and then their number. */
function lineStarts() {
  return section().notes_by_line.reduce(
    (starts, count) => starts.concat(starts.at(-1) + count),
    [0],
  );
}

function light(line) {
  const starts = lineStarts();
  for (const slot of byId("syllables").children) {
    const note = Number(slot.dataset.note);
    slot.classList.toggle("lit", note >= starts[line] && note < starts[line + 1]);
  }
}

on("change", "#words input", () => {
  const fields = {
    section: drawnFor,
    words: inputs()
      .map((input) => input.value)
      .join("\n"),
  };
  inTurn(() => edit("set_words", fields));
});
on("submit", "#words", (_, event) => event.preventDefault());
on("keydown", "#words input", (input, event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  input.blur();
  inputs()[inputs().indexOf(input) + 1]?.focus();
});
on("focusin", "#words input", (input) => light(inputs().indexOf(input)));
on("focusout", "#words input", () => light(-1));
on("click", "[data-note]", ({ dataset }) => {
  const line = lineStarts().findLastIndex((start) => start <= Number(dataset.note));
  inputs()[Math.min(line, inputs().length - 1)].focus();
});

onSection(draw);

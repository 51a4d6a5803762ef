// The words: a line to type for each line of the melody, with the tune's beat under it.
//
// Each line is saved by itself, and each section keeps its own fields while another is in view. So
// typing outlasts whatever arrives, and a line that could not be saved is still there to try again.

import { isEdited, saving, showStored } from "../forms.js";
import { act, look, state } from "../page.js";
import { ask, h, on } from "../ui.js";
import { byId, edit, inTurn, onSection, section } from "./section.js";

const NO_LINE = { words: "", syllables: 0, beats: [], rhyme: "", advice: "" };
const rowsOf = new Map(); // by section
const sharing = new Map(); // by section, whether the writer has ticked "the same words"

const inputs = () => [...byId("words").querySelectorAll("input")];
const lineOf = (element) => Number(element.closest("[data-line]").dataset.line);
const ofItsKind = (of) => state.sections.filter((each) => each.kind === of.kind);
const hasWords = (of) => of.lines.some((line) => line.syllables);

/** Whether what is typed here is for every section of this kind. Verses start out apart. */
function isShared(of = section()) {
  const text = (each) =>
    each.lines
      .map((line) => line.words)
      .join("\n")
      .trimEnd();
  const alike = ofItsKind(of);
  const isWanted = sharing.get(of.id) ?? (of.kind !== "verse" || hasWords(of));
  return isWanted && alike.length > 1 && alike.every((each) => text(each) === text(of));
}

/** What the server is to call the section, or all that share its words. */
const named = (of = section()) => (isShared(of) ? of.kind : of.id);

function draw() {
  const shown = section();
  const { id, kind, lines, prompt } = shown;
  if (!rowsOf.has(id)) rowsOf.set(id, []);
  const rows = rowsOf.get(id);
  // There is always one line more to type in.
  const count = lines.length + (lines.at(-1)?.words === "" ? 0 : 1);
  const isInUse = (input) => isEdited(input) || input === document.activeElement;
  while (rows.length > count && !isInUse(rows.at(-1).firstChild)) rows.pop().remove();
  while (rows.length < count) rows.push(newRow(id, rows.length));
  const form = byId("words");
  if (form.firstChild !== rows[0]) form.replaceChildren();
  form.append(...rows.filter((row) => !row.isConnected));
  for (const [at, row] of rows.entries()) drawRow(row, lines[at] ?? NO_LINE);
  byId("fit-section").hidden = !hasWords(shown);
  byId("clear-words").hidden = !shown.words.length;
  byId("fit-song").hidden = !state.sections.some((each) => each.id !== id && hasWords(each));
  byId("words-shared").hidden = ofItsKind(shown).length < 2;
  byId("words-shared").lastElementChild.textContent = `The same words in every ${kind}`;
  byId("words-everywhere").checked = isShared();
  byId("prompt").textContent = prompt;
}

function newRow(id, at) {
  const button = (does, words, label) =>
    h("button", { type: "button", class: "small quiet", [does]: true, "aria-label": label }, words);
  return h(
    "div",
    { class: "lyric-line", "data-line": at },
    h("input", {
      "aria-label": `Words, line ${at + 1}`,
      "data-section": id,
      autocomplete: "off",
      dir: "auto",
      enterkeyhint: "next",
    }),
    h("span", { class: "beats", role: "img" }),
    h(
      "span",
      { class: "help" },
      h("span", { class: "badge" }),
      button("data-rhymes", "Rhymes", `Rhymes for line ${at + 1}`),
      button("data-fit", "Fit", `Fit the tune to line ${at + 1}`),
    ),
    h("p", { class: "advice" }),
  );
}

function drawRow(row, { words, syllables, beats, rhyme, advice }) {
  const [input, dots, help, said] = row.children;
  const [count, rhymes, fit] = help.children;
  showStored(input, words);
  input.placeholder = beats.length ? `${beats.length} syllables` : "Another line";
  dots.replaceChildren(
    ...beats.map(({ is_strong, syllable, fights }) =>
      h("span", { class: `${is_strong ? "strong" : "weak"}${fights ? " fights" : ""}` }, syllable),
    ),
  );
  const pattern = beats.map((beat) => (beat.is_strong ? "strong" : "weak")).join(", ");
  dots.setAttribute("aria-label", pattern ? `The tune’s beat: ${pattern}` : "No notes yet");
  count.textContent = syllables ? `${syllables} of ${beats.length}` : "";
  count.title = `${syllables} syllables for ${beats.length} notes`;
  count.classList.toggle("good", syllables === beats.length);
  rhymes.hidden = !rhyme;
  fit.hidden = !syllables;
  fit.classList.toggle("quiet", syllables === beats.length && !beats.some((beat) => beat.fights));
  help.hidden = !syllables && !beats.length;
  said.textContent = advice;
}

/** Save a line. `words` may be several lines, which go into this one and those after it. */
function save(input, words = input.value) {
  const of = state.sections.find((each) => each.id === input.dataset.section);
  if (!of) return;
  const fields = { section: named(of), line: lineOf(input), words };
  const retry = () => save(input, words.includes("\n") ? words : input.value);
  const sent = inTurn(() => act("line", fields, { queue: true, retry }));
  saving([input], sent);
}

/** Fit the tune, after asking if that would change notes that the writer set. */
function fit(fields, linesOf) {
  const { id } = section();
  inTurn(async () => {
    const lines = linesOf(state.sections.find((each) => each.id === id));
    const isMine = lines.some((line) => line?.syllables && line.is_writers);
    const question = "You set some of these notes yourself. May they change to fit the words?";
    if (isMine && !(await ask(question, "Change my notes"))) return;
    await act("fit", { ...fields, my_notes: isMine ? "yes" : "" }, { queue: true });
  });
}

function light(at) {
  const line = section().lines[at];
  for (const slot of byId("syllables").children) {
    const note = Number(slot.dataset.note) - line?.first_note;
    slot.classList.toggle("lit", note >= 0 && note < line.beats.length);
  }
}

on("change", "#words input", (input) => save(input));
on("submit", "#words", (_, event) => event.preventDefault());
on("paste", "#words input", (input, event) => {
  const pasted = event.clipboardData.getData("text/plain").trim();
  if (!/[\r\n]/.test(pasted)) return;
  event.preventDefault();
  const { value, selectionStart, selectionEnd } = input;
  const words = value.slice(0, selectionStart) + pasted + value.slice(selectionEnd);
  input.value = words.split(/[\r\n]/)[0];
  save(input, words.replaceAll("\r", "\n"));
});
on("keydown", "#words input", (input, event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  const rows = rowsOf.get(section().id);
  if (input.hasAttribute("data-unsaved")) save(input);
  if (input.value && input === inputs().at(-1)) {
    rows.push(byId("words").appendChild(newRow(section().id, rows.length)));
    drawRow(rows.at(-1), NO_LINE);
  }
  input.blur();
  inputs()[lineOf(input) + 1]?.focus();
});
on("focusin", "#words input", (input) => light(lineOf(input)));
on("focusout", "#words input", () => light(-1));
on("click", "[data-note]", ({ dataset }) => {
  const starts = (line) => line.beats.length && line.first_note <= Number(dataset.note);
  inputs()[Math.max(0, section().lines.findLastIndex(starts))].focus();
});

on("click", "#words [data-fit]", (button) => {
  const line = lineOf(button);
  fit({ section: named(), line }, (of) => [of.lines[line]]);
});
on("click", "#fit-section", () => fit({ section: named() }, (of) => of.lines));
on("click", "#fit-song", () => fit({}, () => state.sections.flatMap((each) => each.lines)));
on("click", "#clear-words", () => {
  const fields = { section: named() };
  inTurn(() => act("clear-words", fields, { queue: true }));
});
on("change", "#words-everywhere", async ({ checked }) => {
  const { id, name, kind } = section();
  sharing.set(id, checked);
  if (!checked) return;
  const hasOthers = !isShared() && ofItsKind(section()).some((of) => of.id !== id && hasWords(of));
  const question = `Every ${kind} will get the words of ${name}, in place of its own.`;
  if (!hasOthers || (await ask(question, "Use these words"))) {
    await inTurn(() => edit("share_words", { section: id }));
  }
  draw();
});
on("click", "#words [data-rhymes]", async (button) => {
  const [line, lists] = [lineOf(button), byId("rhyme-lists")];
  const word = await inTurn(() => section().lines[line]?.rhyme);
  if (!word) return;
  lists.replaceChildren(h("p", { class: "muted" }, `Looking for rhymes for “${word}”…`));
  byId("rhymes").showModal();
  const found = await look("rhymes", { word });
  if (!found) {
    byId("rhymes").close();
    return;
  }
  const list = (heading, words) => [
    h("h3", { class: "label" }, heading),
    words.length
      ? h("ul", {}, ...words.map((each) => h("li", {}, each)))
      : h("p", { class: "muted" }, "None in the dictionary."),
  ];
  lists.replaceChildren(
    ...list(`Rhymes with “${word}”`, found.perfect),
    ...list("Nearly rhymes", found.near),
  );
});

onSection(draw);

// The section along time: its chords, the melody or bass to edit, the syllables, and the band.

import { state } from "../page.js";
import { player } from "../player.js";
import { drag, h, on, toast } from "../ui.js";
import { chooseChord } from "./chords.js";
import { bandAt, chooseLane, followBand, lane, onLane, played } from "./lanes.js";
import {
  barLines,
  byId,
  edit,
  inTurn,
  origin,
  place,
  redraw,
  secondsAt,
  section,
  signed,
} from "./section.js";
import { audition, onPlayhead } from "./transport.js";

const FEWEST_ROWS = 15;
const SPARE_ROWS = 2;
const STEP_REM = 0.75;
const LETTER_REM = 0.44;
const WIDEST_QUARTER_REM = 6.2;

/** For each line of notes: the names of its edits, and the pitch of C in the middle of its range. */
const LINES = {
  melody: { set: "set_note", add: "add_note", remove: "remove_note", middle: 60 },
  bass: { set: "set_bass_note", add: "add_bass_note", remove: "remove_bass_note", middle: 36 },
};

let chosen = { start: null }; // no two notes share a start. An edit that moves the note moves this.
let drawn; // the section and the lane
let step; // in quarter notes: an eighth, or a sixteenth where the melody has them
let first; // the quarter at the left edge
let width; // in quarters
let top; // the highest pitch
let rows;
let showChoice = () => {};

const across = (start, length) =>
  `left: ${(100 * (start - first)) / width}%; width: ${(100 * length) / width}%;`;
const down = (midi) => `top: ${(100 * (top - midi)) / rows}%; height: ${100 / rows}%;`;
const noteAt = (notes, { start }) =>
  notes.find((note) => start !== null && Math.abs(note.start - start) < 1e-3);
export const chosenNote = () => noteAt(notesInView(), chosen);
const notesInView = () => (lane === "bass" ? (played?.bass.notes ?? []) : section().notes);
const homePitch = () => (LINES[lane] ?? LINES.melody).middle + state.tonic;

/** Where the line ends: a riff may be shorter than its section, and then goes round. */
const endInView = () => (lane === "bass" && played ? played.bass.length : barLines().at(-1));

/** Call `show` whenever another note may have been chosen. */
export function onChoice(show) {
  showChoice = show;
}

function draw() {
  const [{ notes: sung, chords }, notes, lines] = [section(), notesInView(), barLines()];
  const drawing = `${place} ${lane} ${lane !== "bass" || Boolean(played)}`;
  const isNew = drawn !== drawing;
  drawn = drawing;
  if (isNew) [chosen, byId("scroller").scrollLeft] = [{ start: null }, 0];
  first = Math.floor(Math.min(0, sung[0]?.start ?? 0));
  width = lines.at(-1) - first;
  const pitches = notes.length ? notes.map((note) => note.midi) : [homePitch()];
  const [low, high] = [Math.min(...pitches), Math.max(...pitches)];
  if (isNew || high >= top || low <= top - rows + 1) {
    rows = Math.max(FEWEST_ROWS, high - low + 1 + 2 * SPARE_ROWS);
    top = Math.round((low + high + rows - 1) / 2);
  }
  if (isNew) step = notes.some((note) => note.start % 0.5) ? 0.25 : 0.5;
  byId("grid").style.cssText =
    `--quarters: ${width}; --quarter: ${quarterRem(sung)}rem; --rows: ${rows}`;
  const inKey = Array.from({ length: rows }, (_, row) => top - row).filter(isInKey);

  redraw(
    byId("chords"),
    chords.map((chord, bar) => chordButton(chord, bar, lines)),
  );
  redraw(
    byId("pitches"),
    inKey.map((midi) => h("span", { style: down(midi) }, signed(state.scale[midi % 12]))),
  );
  redraw(byId("melody"), [
    inKey.map((midi) =>
      h("i", { class: midi % 12 === state.tonic ? "row-home" : "row-in-key", style: down(midi) }),
    ),
    rules(lines),
    repeats(notes, lines.at(-1)),
    notes.map(noteButton),
  ]);
  redraw(byId("syllables"), sung.map(syllable));
  describe();
  drawBand(lines);
}

/** A quarter note's width: enough to tap the shortest notes, and to read most syllables. */
function quarterRem(notes) {
  const needs = notes
    .slice(1)
    .map((next, at) => (LETTER_REM * notes[at].syllable.length) / (next.start - notes[at].start));
  return Math.max(STEP_REM / step, Math.min(WIDEST_QUARTER_REM, Math.max(...needs)));
}

const isInKey = (midi) => midi % 12 in state.scale;

function rules(lines, withBeats = true) {
  return lines.slice(0, -1).flatMap((line, bar) => {
    const count = withBeats ? Math.round((lines[bar + 1] - line) / state.pulse) : 1;
    return Array.from({ length: count }, (_, beat) =>
      h("i", { class: beat ? "beat" : "bar", style: across(line + beat * state.pulse, 0) }),
    );
  });
}

function chordButton(chord, bar, lines) {
  const attributes = {
    "data-key": bar,
    "aria-label": `Bar ${bar + 1}: ${chord}. Choose another chord`,
    style: across(lines[bar], lines[bar + 1] - lines[bar]),
    onclick: () => chooseChord(bar + 1),
  };
  return h("button", attributes, signed(chord));
}

/** A riff's later passes, which follow the first. */
function repeats(notes, end) {
  const ghosts = [];
  for (let later = endInView(); later < end; later += endInView()) {
    for (const { start, length, midi } of notes.filter((note) => later + note.start < end)) {
      const style = across(later + start, Math.min(length, end - later - start)) + down(midi);
      ghosts.push(h("i", { class: "repeat", style }));
    }
  }
  return ghosts;
}

function noteButton(note) {
  const attributes = {
    class: note.is_hook ? "note hook" : "note",
    "data-key": note.start,
    "aria-label": words(note),
    "aria-pressed": String(note === chosenNote()),
    style: across(note.start, note.length) + down(note.midi),
    onfocus: () => choose(note),
    onclick: () => hear(note),
    onpointerdown: (press) => dragNote(press, note),
  };
  return h("button", attributes, h("span", { class: "end" }));
}

function syllable(note, at, notes) {
  const room = (notes[at + 1]?.start ?? first + width) - note.start;
  const attributes = { "data-note": at, style: across(note.start, room) };
  return h("span", attributes, note.syllable || h("i", {}, "·"));
}

function words(note) {
  const lines = barLines();
  const bar = lines.findLastIndex((line) => line <= note.start);
  const beats = (quarters) => Number((quarters / state.pulse).toFixed(2));
  const where = bar < 0 ? "pickup" : `bar ${bar + 1}, beat ${1 + beats(note.start - lines[bar])}`;
  const length = `${beats(note.length)} beat${beats(note.length) === 1 ? "" : "s"}`;
  return `${signed(note.pitch)}, ${where}, ${length}${note.is_hook ? ", in the hook" : ""}`;
}

function describe() {
  const note = chosenNote();
  const help = "Tap a note or a chord to change it. In the grid, tap a space to add a note.";
  byId("note-words").textContent = note ? words(note) : help;
  for (const tool of document.querySelectorAll("[role=toolbar] button:not(#note-add)")) {
    tool.disabled = !note;
  }
  showChoice();
}

function choose(note) {
  if (chosen.start !== note.start) chosen = { start: note.start };
  for (const button of byId("melody").querySelectorAll(".note")) {
    button.setAttribute("aria-pressed", button.dataset.key === String(note.start));
  }
  describe();
}

function hear(note) {
  choose(note);
  audition(...[0, note.length].map((after) => secondsAt(origin() + note.start + after)));
}

/** Choose a note from outside the grid. Move it by `steps` of the scale, or else sound it. */
export function chooseNote(note, steps = 0) {
  chooseLane("melody");
  choose(note);
  focusChosen();
  if (steps) set(({ midi }) => ({ pitch: stepped(midi, steps) }));
  else hear(note);
}

/** Scroll the grid sideways but not the page, on which the staff may be in view instead. */
function focusChosen() {
  const [melody, scroller] = ["melody", "scroller"].map(byId);
  const button = melody.querySelector('[aria-pressed="true"]');
  if (!button) return;
  button.focus({ preventScroll: true });
  const [x, room] = [button.offsetLeft, scroller.clientWidth - melody.offsetLeft];
  const isInSight = x >= scroller.scrollLeft && x + button.offsetWidth < scroller.scrollLeft + room;
  if (!isInSight) scroller.scrollLeft = x - room / 2;
}

/** Make the edit that `plan` returns for the note that is chosen now, after any earlier edits. */
function change(plan) {
  const [choice, at, name, { id }] = [chosen, place, lane, section()];
  player.wake();
  inTurn(async () => {
    const line = await lineAt(at, name);
    if (!line) return;
    const note = noteAt(line.notes, choice);
    const [verb, fields] = plan(note, line) ?? [];
    if (!verb) return;
    const index = verb === "add" ? undefined : line.notes.indexOf(note);
    const hadFocus = byId("melody").contains(document.activeElement);
    const done = await edit(LINES[name][verb], { section: id, index, ...fields });
    if (name === "bass") await followBand();
    if (done && verb === "remove") {
      choice.start = (line.notes[index - 1] ?? line.notes[index + 1])?.start ?? null;
    } else if (done) {
      choice.start = fields.start ?? choice.start;
    }
    draw();
    if (choice !== chosen) return;
    if (hadFocus) focusChosen();
    if (done && verb !== "remove" && chosenNote()) hear(chosenNote());
  });
}

/** Resolves to the notes of a section's melody or bass as they are saved, and to where it ends. */
async function lineAt(at, name) {
  const owner = state.sections[at];
  if (name !== "bass") return owner && { notes: owner.notes, end: barLines(owner).at(-1) };
  const bass = (await bandAt(at))?.bass;
  if (!bass) toast("The server did not answer, so the bass is as it was.", "error");
  return bass && { notes: bass.notes, end: bass.length };
}

const set = (fields) => change((note) => note && ["set", fields(note)]);

function stepped(midi, steps, bySemitone) {
  let pitch = midi;
  for (let left = Math.abs(steps); left > 0; ) {
    pitch += Math.sign(steps);
    if (bySemitone || isInKey(pitch)) left--;
  }
  return pitch;
}

/** In the first silence after the chosen note, or else in that note's second half. */
function addition(note, { notes, end }) {
  const start = note ? note.start + note.length : 0;
  const next = notes.find((other) => other.start + other.length > start + 0.01);
  const room = (next?.start ?? end) - start;
  const near = note ?? next;
  const pitch = near?.midi ?? homePitch();
  if (room > 0.1 || !near) return ["add", { start, length: Math.min(1, room), pitch }];
  return ["add", { start: near.start + near.length / 2, length: near.length / 2, pitch }];
}

const TOOLS = {
  up: (fine) => set((note) => ({ pitch: stepped(note.midi, 1, fine) })),
  down: (fine) => set((note) => ({ pitch: stepped(note.midi, -1, fine) })),
  left: () => set((note) => ({ start: note.start - step })),
  right: () => set((note) => ({ start: note.start + step })),
  shorter: () => set(({ length }) => ({ length: length > step ? length - step : length / 2 })),
  longer: () => set(({ length }) => ({ length: length + Math.min(step, length) })),
  add: () => change(addition),
  remove: () => change((note) => note && ["remove", {}]),
};
on("click", "[role=toolbar] button", ({ id }, click) =>
  TOOLS[id.slice("note-".length)](click.shiftKey),
);

on("keydown", "#melody .note", (_, event) => {
  const tool = {
    ArrowUp: "up",
    ArrowDown: "down",
    ArrowLeft: event.shiftKey ? "shorter" : "left",
    ArrowRight: event.shiftKey ? "longer" : "right",
    Delete: "remove",
    Backspace: "remove",
    "+": "add",
  }[event.key];
  if (!tool) return;
  event.preventDefault();
  TOOLS[tool](event.shiftKey);
});

function dragNote(press, note) {
  const [button, box] = [press.currentTarget, byId("melody").getBoundingClientRect()];
  const isByItsEnd = press.target.matches(".end");
  const now = { start: note.start, length: note.length, pitch: note.midi };
  choose(note);
  drag(button, press, {
    move(dx, dy, event) {
      const unit = event.altKey ? step / 2 : step;
      const later = Math.round(((dx / box.width) * width) / unit) * unit;
      if (isByItsEnd) now.length = Math.max(Math.min(unit, note.length), note.length + later);
      else
        Object.assign(now, {
          start: note.start + later,
          pitch: note.midi - Math.round((dy / box.height) * rows),
        });
      button.style.cssText = across(now.start, now.length) + down(now.pitch);
    },
    drop: () => set(() => ({ ...now, pitch: now.pitch === note.midi ? undefined : now.pitch })),
    cancel: draw,
  });
}

on("click", "#melody", (melody, click) => {
  if (click.target.closest(".note") || !click.target.isConnected) return;
  const box = melody.getBoundingClientRect();
  const tapped = Math.floor((first + ((click.clientX - box.x) / box.width) * width) / step) * step;
  const start = tapped % endInView();
  const pitch = top - Math.floor(((click.clientY - box.y) / box.height) * rows);
  const next = notesInView().find((note) => note.start >= start);
  if (next?.start === start) {
    choose(next);
    set(() => ({ pitch }));
    return;
  }
  const length = Math.min(1, (next?.start ?? endInView()) - start);
  change(() => ["add", { start, length, pitch }]);
});

function drawBand(lines) {
  if (!played) return; // the last section's stay until then, so that the page does not jump
  const playing = played.parts.filter((part) => part.notes.length);
  byId("band").replaceChildren(...playing.map((part) => roll(part, lines)));
}

function roll({ name, role, notes }, lines) {
  const pitches = [...new Set(notes.map((note) => note[2]))].sort((a, b) => b - a);
  const height = 100 / Math.max(6, pitches.length);
  const y = (midi) => 50 + height * (pitches.indexOf(midi) - pitches.length / 2);
  const bars = notes.map(([start, length, midi]) =>
    h("b", { style: `${across(start, length)} top: ${y(midi)}%; height: ${height}%` }),
  );
  const label = h("span", { class: "name" }, name);
  return h(
    "div",
    { class: "lane", "data-lane": ["bass", "drums"].includes(role) && role },
    label,
    h("div", {}, rules(lines, false), bars),
  );
}

onPlayhead((quarters, isPlaying) => {
  const [cursor, scroller, melody] = ["grid-cursor", "scroller", "melody"].map(byId);
  const share = (quarters - origin() - first) / width;
  cursor.hidden = quarters === null || share < 0 || share > 1;
  if (cursor.hidden) return;
  const x = melody.offsetLeft + share * melody.offsetWidth;
  cursor.style.left = `${x}px`;
  const isInSight =
    x >= scroller.scrollLeft + melody.offsetLeft && x < scroller.scrollLeft + scroller.clientWidth;
  if (!isInSight && isPlaying) scroller.scrollLeft = x - melody.offsetLeft;
});

onLane(draw);

// Drawing a jam's view on the stand. Only the pieces that have changed are touched.

import { clock } from "./player.js";
import { h } from "./ui.js";

const BARS_SHOWN = 8;
const MOST_DOTS = 12;

const $ = (id) => document.getElementById(id);
const drawn = new Map();

/** Fill an element anew, unless it shows these very facts. */
function fill(id, facts, make) {
  const key = JSON.stringify(facts);
  if (drawn.get(id) === key) return;
  drawn.set(id, key);
  $(id).replaceChildren(...[make(facts)].flat(2).filter(Boolean));
}

export const signs = (text) => text.replaceAll("#", "♯").replace(/(?<=[A-G]b?)b|b(?=\d)/g, "♭");
const write = (id, text) => fill(id, text, String);

/** A chord as a chart has it: a big root, with its sign and its quality smaller. */
function chord(symbol) {
  const [, root, sign, quality, bass] =
    signs(symbol).match(/^([A-G])([♭♯]*)(.*?)(\/[A-G].*)?$/) ?? [];
  if (!root) return h("span", { class: "chord none" }, symbol);
  return h(
    "span",
    { class: "chord", style: `--letters: ${2 + symbol.length}`, "data-chord": symbol },
    root,
    sign && h("sup", {}, sign),
    h("small", {}, quality, bass),
  );
}

function notes(names, marked = []) {
  return names.map((name) => h(marked.includes(name) ? "b" : "span", {}, signs(name)));
}

/** What to tell the player, and how urgently. */
function cue(view) {
  const bars = view.turn_changes_in;
  if (view.is_paused) {
    return view.leader ? ["wait", `Waiting for ${view.leader}: press play there`] : ["", ""];
  }
  if (view.is_counting_in) {
    return ["count", `Count-in ${view.beat}${view.is_your_turn ? ", then your turn" : ""}`];
  }
  if (view.is_your_turn) return ["yours", bars === 1 ? "Your turn: last bar" : "Your turn"];
  if (bars === 1) return ["soon", `Your turn in ${view.beats - view.beat + 1}…`];
  if (bars) return ["soon", `Your turn in ${bars} bars`];
  return view.answer ? ["wait", `The lead answers you ${view.answer}`] : ["", ""];
}

function drawPlace(view) {
  const section = view.sections[view.section];
  fill("form", view.sections, (sections) =>
    sections.map(({ name, bars, is_yours }, index) =>
      h(
        "button",
        {
          class: is_yours && "yours",
          style: `--bars: ${bars}`,
          "data-do": "go-to",
          "data-value": index,
          title: is_yours ? `${name}: you play here` : name,
        },
        h("bdi", {}, name),
      ),
    ),
  );
  for (const [index, button] of [...$("form").children].entries()) {
    const isHere = index === view.section;
    if (isHere && !button.hasAttribute("aria-current")) {
      $("form").scrollLeft = button.offsetLeft - ($("form").clientWidth - button.clientWidth) / 2;
    }
    if (isHere) button.setAttribute("aria-current", "step");
    else button.removeAttribute("aria-current");
    button.classList.toggle("coming", !isHere && button.textContent === view.jump);
  }
  const done = (view.bar - 1 + (view.beat - 1) / view.beats) / section.bars;
  $("form").style.setProperty("--done", view.is_counting_in ? 0 : done);
  write("section", section.name);
  const loop = `looping${view.loop ? ` ${view.loop}` : ""}, pass ${view.loop_pass}`;
  const place = [
    `bar ${view.bar} of ${section.bars}`,
    view.loop !== null && loop,
    view.jump && `then to ${view.jump}`,
  ];
  write("place", place.filter(Boolean).join(" · "));
  write("time", `${clock(view.seconds)} / ${clock(view.length)}`);
  fill("beats", [view.beats, view.is_paused ? 0 : view.beat], ([beats, beat]) =>
    (beats > MOST_DOTS ? [beat || 1] : Array.from({ length: beats }, (_, n) => n + 1)).map((n) =>
      h("span", { class: n === beat && "on" }, String(n)),
    ),
  );
}

function drawHarmony(view) {
  const [now, next, ...later] = view.harmonies;
  fill("chord", view.has_chords && now.chord, (symbol) => chord(symbol || "No chords"));
  fill("next-chord", next?.chord ?? "", (symbol) => symbol && chord(symbol));
  fill("later-chords", later, (harmonies) => harmonies.map((each) => chord(each.chord)));
  $("coming").classList.toggle("empty", !next);
  const label = view.is_by_ear ? "Now, found by ear" : "Now";
  write("chord-label", view.is_led ? "Your left hand" : label);
  fill("guides", [now.guide_tones, next?.guide_tones ?? []], ([these, those]) => [
    notes(these, these),
    those.length > 0 && h("span", { class: "muted" }, "→"),
    notes(those),
  ]);
  fill("scale", now, ({ scale, guide_tones }) => notes(scale, guide_tones));
  fill("chart", [view.chart, view.chart_place], ([bars, here]) =>
    Array.from({ length: BARS_SHOWN }, (_, index) => {
      const bar = bars[index];
      const when = index === here ? "here" : index < here ? "past" : "";
      if (!bar) return h("li", { class: "beyond" });
      return h(
        "li",
        {
          class: `${when} ${bar.is_yours ? "yours" : ""}`,
          style: `--chords: ${bar.chords.length}`,
        },
        h("span", { class: "number" }, `${bar.number}`, bar.is_yours && h("span", {}, " · you")),
        bar.chords.map(chord),
      );
    }),
  );
}

function drawWords(view) {
  const [kind, text] = cue(view);
  $("stand").dataset.cue = kind;
  write("cue", text);
  const hasWords = view.words.length > 0;
  fill("words", [view.words, view.sung], ([syllables, sung]) =>
    syllables.map((syllable, index) => h(index < sung ? "b" : "span", {}, syllable)),
  );
  $("words").style.setProperty("--letters", Math.max(1, view.words.join("").length));
  write("next-words", view.next_words);
  fill("advice", hasWords ? [] : [view.prompt, view.idea], ([prompt, idea]) =>
    Object.entries({ Words: prompt, Try: idea }).map(
      ([label, advice]) => advice && h("p", {}, h("span", { class: "label" }, label), advice),
    ),
  );
}

/** Notes as they go by and up and down. The hook's are evenly spaced, to be read. */
function line(notes, [low, high], isEven) {
  return notes.map(({ start, end, midi, name }, index) => {
    const from = isEven ? index / notes.length : Math.max(0, start);
    const length = isEven ? 1 / notes.length : end - from;
    const height = Math.min(1, Math.max(0, (midi - low) / (high - low)));
    const style = `--from: ${from}; --length: ${length}; --height: ${height}`;
    return h("span", { style }, h("b", {}, signs(name)));
  });
}

function compass(notes, least) {
  const pitches = notes.map((note) => note.midi);
  const [low, high] = [Math.min(...pitches), Math.max(...pitches)];
  const spare = Math.max(0, least - (high - low)) / 2;
  return [low - spare, high + spare];
}

function drawLines(view) {
  $("hook-line").hidden = view.hook.length === 0;
  $("your-line").hidden = !view.played;
  $("lines").hidden = $("hook-line").hidden && !view.played;
  fill("hook", view.hook, (hook) => line(hook, compass(hook, 1), true));
  fill("played", view.played ?? [], (played) => line(played, compass(played, 12), false));
  write("band", view.band && `band: ${view.band}`);
  fill("energy", view.energy, (energy) =>
    energy ? [1, 2, 3, 4, 5].map((level) => h("i", { class: level <= energy && "on" })) : [],
  );
  $("energy").setAttribute("aria-label", `The band's energy: ${view.energy ?? "as written"}`);
}

function drawSettings(view) {
  write("tempo", String(Math.round(view.tempo)));
  const moved =
    view.transposition && `${view.transposition > 0 ? "+" : "−"}${Math.abs(view.transposition)}`;
  write("key", signs(view.key ?? "Key"));
  write("moved", moved ? `key ${moved}` : "key");
  write("take", view.take && view.take !== "1" ? `take ${view.take}` : "");
  $("loop").setAttribute("aria-pressed", view.loop !== null);
  $("count-in").setAttribute("aria-pressed", view.count_in > 0);
  $("count-in").dataset.value = view.count_in ? 0 : 1;
  fill(
    "parts",
    view.parts.map((part) => part.name),
    (names) =>
      names.map((name) =>
        h("button", { class: "small", "data-do": "mute", "data-value": name }, name),
      ),
  );
  for (const [index, part] of view.parts.entries()) {
    $("parts").children[index].setAttribute("aria-pressed", !part.is_muted);
  }
  for (const select of document.querySelectorAll("select[data-choose]")) {
    if (select !== document.activeElement) select.value = Number(view[select.name]);
  }
}

export function draw(view) {
  drawPlace(view);
  drawHarmony(view);
  drawWords(view);
  drawLines(view);
  drawSettings(view);
}

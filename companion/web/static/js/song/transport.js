// Playing the song from the section in view. The view follows the sound, and the sound the edits.

import { showStored } from "../forms.js";
import { Output, outputSwitch } from "../output.js";
import { onState, state } from "../page.js";
import { clock, player } from "../player.js";
import { isTyping, on } from "../ui.js";
import { byId, onSection, place, quartersAt, section, show, span } from "./section.js";

const followers = [];
const output = new Output(); // for the song; trials of a note, a chord or a take use `player`
let startedFrom = 0;
let pausedAt = null;

const isLooping = () => byId("loop").getAttribute("aria-pressed") === "true";
const isPlaying = () => output.isPlaying();
const position = () => output.position ?? startedFrom;

/** Call `follow` for every frame with the quarter notes played (or null), and whether it plays. */
export function onPlayhead(follow) {
  followers.push(follow);
}

function start(from) {
  const fields = isLooping() ? span(section(), false) : { from };
  [startedFrom, pausedAt] = [fields.from, null];
  player.stop();
  output.play("sound", fields, { loop: isLooping(), parts: state.parts });
}

/** Show a section, and go on from there if the song is playing. */
export function jump(to) {
  show(to);
  pausedAt = null;
  if (isPlaying()) start(span().from);
  else tell();
}

/** Play a moment, such as a note just changed, unless the song is playing anyway. */
export function audition(from, to) {
  if (!isPlaying()) player.play("sound", { from, to });
}

/** Play the section in view, unless the song is playing anyway. */
export function hearSection() {
  const { from, to } = span();
  audition(from, to);
}

function pause() {
  pausedAt = position();
  output.stop();
}

const toggle = () => (isPlaying() ? pause() : start(pausedAt ?? (place ? span().from : 0)));

function isBusy() {
  return document.querySelector(
    "dialog[open], .dragging, .page :is(input, .note, .step):focus, [data-direct] :focus",
  );
}

function tell() {
  const seconds = isPlaying() ? position() : pausedAt;
  byId("time").textContent = `${clock(seconds ?? span().from)} / ${clock(state.seconds)}`;
  if (isPlaying() && !isLooping() && !isBusy()) {
    const at = state.sections.findLastIndex((each) => span(each).from <= seconds + 0.01);
    if (at >= 0 && at !== place) show(at);
  }
  for (const follow of followers)
    follow(seconds === null ? null : quartersAt(seconds), isPlaying());
}

let frame;
function run() {
  cancelAnimationFrame(frame);
  byId("play").setAttribute("aria-pressed", isPlaying());
  tell();
  if (isPlaying()) frame = requestAnimationFrame(run);
}
output.addEventListener("change", run);
player.addEventListener("change", () => player.isPlaying() && isPlaying() && pause());
byId("output").append(outputSwitch(() => state.parts));

on("click", "#play", toggle);
on("click", "#loop", (button) => {
  button.setAttribute("aria-pressed", !isLooping());
  if (isPlaying()) start(position());
});
document.addEventListener("keydown", (event) => {
  const isOnAButton = event.target.closest("button:not(.note, [data-kind]), a");
  if (event.key !== " " || isTyping(event) || isOnAButton) return;
  event.preventDefault();
  toggle();
});

onState(({ title }) => showStored(byId("title"), title));
onState((now, before) => {
  if (!before || now.revision === before.revision) return;
  const isSameForm = `${now.bar_seconds}` === `${before.bar_seconds}`;
  if (!isSameForm) pausedAt = null;
  if (isPlaying()) start(isSameForm ? position() : span().from);
});
onSection(() => {
  if (!isPlaying()) tell();
});

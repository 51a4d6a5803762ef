// A take: playing any stretch of its bars, and following the sound through them.

import { onState } from "./page.js";
import { player } from "./player.js";
import { on } from "./ui.js";

let loops = false;
let isOurs = false; // whether what plays is this take, and no earlier one
let isRetyped = false; // whether the stretch has been typed anew since it was started
let frame;

const form = () => document.getElementById("stretch");
const bars = () => [...document.querySelectorAll(".bar")];
const isPlaying = () => isOurs && !isRetyped && player.isPlaying();

/** The bars between the two fields, in whichever order those were typed. */
function chosen() {
  const { first, last } = form().elements;
  const numbers = [first.valueAsNumber, last.valueAsNumber];
  return bars().slice(Math.min(...numbers) - 1, Math.max(...numbers));
}

function choose(first, last) {
  isRetyped = false;
  form().elements.first.value = first;
  form().elements.last.value = last;
}

function play() {
  if (!form().reportValidity()) return;
  const stretch = chosen();
  const fields = { from: Number(stretch[0].dataset.from), to: Number(stretch.at(-1).dataset.to) };
  [isOurs, isRetyped] = [true, false];
  player.play(form().dataset.hear, fields, { loop: loops });
}

on("submit", "#stretch", (_form, event) => {
  event.preventDefault();
  if (isPlaying()) player.stop();
  else play();
});

on("click", ".bar", ({ dataset }, event) => {
  if (event.shiftKey) choose(form().elements.first.value, dataset.number);
  else choose(dataset.number, bars().length);
  play();
});

on("click", "#loop", () => {
  loops = !loops;
  if (isOurs && player.isPlaying()) play();
  draw();
});

// A remark's or a section's button plays by itself. Its bars become the stretch, to be looped.
on("click", "[data-sound]", (button) => {
  const { dataset } = button;
  if (!form() || !player.isPlaying()) return;
  const { from = 0, to = Infinity } = JSON.parse(dataset.fields);
  isOurs = dataset.sound === form().dataset.hear;
  const within = bars().filter((bar) => bar.dataset.from >= from && bar.dataset.to <= to);
  if (isOurs) choose(within[0].dataset.number, within.at(-1).dataset.number);
  if (button.closest(".words")) {
    for (const bar of [within.at(-1), within[0]]) bar.scrollIntoView({ block: "nearest" });
  }
  draw();
});

on("input", "#stretch input", () => {
  isRetyped = true;
  draw();
});

function draw() {
  if (!form()) return;
  const [every, stretch] = [bars(), new Set(chosen())];
  for (const bar of every) {
    bar.classList.toggle("chosen", stretch.has(bar) && stretch.size < every.length);
  }
  document.getElementById("loop").setAttribute("aria-pressed", loops);
  document.getElementById("play").setAttribute("aria-pressed", isPlaying());
  cancelAnimationFrame(frame);
  follow(every);
}

function follow(every) {
  const now = isOurs ? player.position : null;
  const isNow = ({ dataset }) => now !== null && dataset.from <= now && now < dataset.to;
  const [before, here] = [document.querySelector(".bar.here"), every.find(isNow)];
  if (before !== here) {
    before?.classList.remove("here");
    here?.classList.add("here");
    if (before && here && isInSight(before)) here.scrollIntoView({ block: "nearest" });
  }
  if (here) {
    const { from, to } = here.dataset;
    here.style.setProperty("--played", (now - from) / (to - from));
  }
  if (player.isPlaying()) frame = requestAnimationFrame(() => follow(every));
}

/** The page follows the sound only for someone who is watching it. */
function isInSight(bar) {
  const { top, bottom } = bar.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight + 1;
}

player.addEventListener("change", draw);
onState(draw);

// The bar that plays a rough mix or a sketch. It is an <audio>, so a phone can seek and lock.

import { check, Refusal, url } from "../api.js";
import { onState } from "../page.js";
import { clock } from "../player.js";
import { on, toast } from "../ui.js";

const RUN_UP = 2; // seconds before the moment of a comment

const bar = document.getElementById("listening");
const audio = bar.querySelector("audio");
const say = (text) => {
  document.getElementById("listening-state").textContent = text;
};
let playing = null;
let levelsHeard = "";

/** A button's own fields, and those of the form that it stands in. */
export function fieldsAround(button) {
  const form = button.closest("form");
  const own = JSON.parse(button.dataset.fields ?? "{}");
  return { ...own, ...(form && Object.fromEntries(new FormData(form))) };
}

const addressOf = (button) => url(button.dataset.listen, fieldsAround(button));

function mark() {
  for (const button of document.querySelectorAll("[data-listen]")) {
    button.setAttribute("aria-pressed", addressOf(button) === playing && !audio.paused);
  }
}

function stop() {
  audio.pause();
  playing = null;
  bar.hidden = true;
  mark();
}

function play(button, from = 0) {
  playing = addressOf(button);
  levelsHeard = levels();
  document.getElementById("listening-title").textContent = button.dataset.title;
  say("is being mixed…");
  bar.hidden = false;
  audio.src = `${playing}&at=${Date.now()}#t=${from}`; // or the browser would replay an older mix
  audio.play().catch(() => {}); // the error event says why
  mark();
}

/** The button that plays the mix of the song in whose row an element stands. */
const mixButton = (element) => element.closest(".song").querySelector("[data-listen]");

function isInTheBar(element) {
  const button = mixButton(element);
  return Boolean(button) && addressOf(button) === playing;
}

const sliders = () => [...document.querySelectorAll(".track-level input")].filter(isInTheBar);
const levels = () =>
  sliders()
    .map((slider) => slider.defaultValue)
    .join();

on("click", "[data-listen]", (button) =>
  addressOf(button) === playing && !audio.paused ? stop() : play(button),
);
on("click", "[data-moment]", (button) => {
  if (mixButton(button)) play(mixButton(button), Math.max(0, button.dataset.moment - RUN_UP));
});
on("click", "[data-dialog=comment]", (button) => {
  if (isInTheBar(button))
    document.querySelector("#comment [name=at]").value = clock(audio.currentTime);
});
// A new level is heard at once, from the same moment.
onState(() => {
  const [slider] = sliders();
  if (slider && !audio.paused && levels() !== levelsHeard)
    play(mixButton(slider), audio.currentTime);
});
on("click", "#listening-close", stop);
on("change", "[data-sketch]", mark);
for (const type of ["play", "pause"]) audio.addEventListener(type, mark);
audio.addEventListener("playing", () => say(""));
// An <audio> shows no notices, such as what the mix lacks. By now the mix is in the server's cache.
audio.addEventListener("loadedmetadata", () => playing && check(playing).catch(() => {}));
audio.addEventListener("error", async () => {
  const address = playing;
  stop();
  try {
    if (address) await check(address);
    if (address) toast("The sound broke off. Play it again.", "error");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message, "error");
  }
});
onState(mark);

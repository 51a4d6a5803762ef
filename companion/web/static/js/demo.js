// A demo: playing from a bar, following the sound, and the chords of a bar.

import { bringIn } from "./bringing.js";
import { openDialog } from "./forms.js";
import { act, onState } from "./page.js";
import { player } from "./player.js";
import { on, onDrop } from "./ui.js";

const LAYERS = ["", "check", "part"];

let layer = "";
let from;

const fields = () => (from === undefined ? { with: layer } : { with: layer, from });

onState((state, before) => {
  if (state.unmeasured && !before?.unmeasured) act("measure", {}, { label: "Listening" });
  if (before && state.revision !== before.revision && player.isPlaying() && layer) {
    from = player.position ?? from; // what changed is heard at once, from the same place
    player.play("sound", fields());
  }
});

// These take over from page.js, so that a button also stops what was started from a bar.
document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest?.("[data-sound]");
    if (!button) return;
    event.stopImmediatePropagation();
    const wanted = JSON.parse(button.dataset.fields).with;
    if (player.isPlaying() && wanted === layer) return player.stop();
    [layer, from] = [wanted, player.position ?? undefined];
    player.play("sound", fields());
  },
  { capture: true },
);

on("click", ".wave", (wave) => {
  from = Number(wave.parentElement.dataset.start);
  player.play("sound", fields());
});

on("click", ".chords", ({ dataset }) => {
  const dialog = document.getElementById("bar-chords");
  dialog.querySelector("h2").textContent = `Chords of ${dataset.name}`;
  openDialog(dialog, { seconds: dataset.seconds, chords: dataset.chords });
});

on("click", "[data-chord]", ({ form, dataset }) => {
  form.elements.chords.value = dataset.chord;
  form.requestSubmit();
});

onDrop(document.body, (...files) => bringIn(files, "demo"));

function follow() {
  const now = player.position;
  for (const bar of document.querySelectorAll(".bar")) {
    const [start, end] = [Number(bar.dataset.start), Number(bar.dataset.end)];
    const isHere = now !== null && start <= now && now < end;
    bar.classList.toggle("here", isHere);
    if (isHere) bar.style.setProperty("--played", (now - start) / (end - start));
  }
  document.querySelectorAll("[data-sound]").forEach((button, index) => {
    const isMine = player.isPlaying() && LAYERS[index] === layer;
    button.setAttribute("aria-pressed", isMine);
    button.setAttribute("aria-busy", isMine && now === null);
  });
  if (player.isPlaying()) frame = requestAnimationFrame(follow);
}

let frame;
player.addEventListener("change", () => {
  cancelAnimationFrame(frame);
  follow();
});

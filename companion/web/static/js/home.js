// Home: a first song in one click, and how far the song that is playing has come.

import { act, upload } from "./page.js";
import { player } from "./player.js";
import { on, onDrop } from "./ui.js";

on("click", "#surprise", async (button) => {
  player.wake();
  button.setAttribute("aria-busy", "true");
  const dealt = await act("/surprise");
  button.removeAttribute("aria-busy");
  if (dealt) player.play(dealt.sound);
});

onDrop(document.body, (file) => upload("/demo/new", file, {}, { label: "Bringing it in" }));

function showProgress() {
  const cover = document.querySelector('.cover:has([data-sound][aria-pressed="true"])');
  cover?.style.setProperty("--played", (player.position ?? 0) / (player.seconds || 1));
}
setInterval(showProgress, 250);

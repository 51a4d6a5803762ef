// Starting an album, from Home.

import { ask, on } from "../ui.js";
import { sendWithFiles } from "./send.js";

on("submit", "#new-album-form", async (form, event) => {
  event.preventDefault();
  const made = await sendWithFiles(form, "/album/upload", "/album/new");
  if (!made) return;
  if (made.doubts.length) await ask(made.doubts.join(" "), "Go on");
  location.assign(made.album);
});

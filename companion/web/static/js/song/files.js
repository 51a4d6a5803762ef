// A MIDI file that is dropped on the song becomes the melody in view, or a song of its own.

import { upload } from "../page.js";
import { on, onDrop } from "../ui.js";
import { byId, section } from "./section.js";

let dropped;

const takeTune = (file) =>
  upload("tune", file, { section: section().id }, { label: "Finding the melody" });

onDrop(document.body, (file) => {
  dropped = file;
  byId("dropped-name").textContent = file.name;
  byId("as-tune").textContent = `The melody of ${section().name}`;
  byId("dropped").showModal();
});
on("click", "#as-tune", () => takeTune(dropped));
on("click", "#as-song", () =>
  upload("/bring", dropped, { make: "song" }, { label: "Writing it down" }),
);
on("change", "#tune-file", async (input) => {
  byId("typing").close();
  await takeTune(input.files[0]);
  input.value = "";
});

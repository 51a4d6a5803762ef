// A file that is dropped on the song becomes the melody in view, a track, or a song of its own.

import { bringIn } from "../bringing.js";
import { upload } from "../page.js";
import { on, onDrop } from "../ui.js";
import { byId, section } from "./section.js";

let dropped = [];
let droppedOn;

const takeTune = (file, id) =>
  upload("tune", file, { section: id }, { label: "Finding the melody" });

onDrop(document.body, (...files) => {
  [dropped, droppedOn] = [files, section().id];
  byId("dropped-name").textContent = files.map((file) => file.name).join(", ");
  byId("as-tune").textContent = `The melody of ${section().name}`;
  byId("as-tune").hidden = files.length > 1;
  byId("as-track").textContent = files.length > 1 ? "Tracks of this song" : "A track of this song";
  byId("as-song").textContent = files.length > 1 ? "A new song of each" : "A new song";
  byId("dropped").showModal();
});
on("click", "#as-tune", () => takeTune(dropped[0], droppedOn));
on("click", "#as-track", async () => {
  for (const file of dropped) await upload("add-track", file, {}, { label: "Finding its place" });
});
on("click", "#as-song", () => bringIn(dropped, "song"));
on("change", "#tune-file", (input) => {
  const [file] = input.files;
  input.value = "";
  byId("typing").close();
  takeTune(file, byId("typing-form").elements.section.value);
});

// Starting an album, from Home.

import { on } from "../ui.js";
import { sendWithFiles } from "./send.js";

on("submit", "#new-album-form", (form, event) => {
  event.preventDefault();
  sendWithFiles(form, "/album/upload", "/album/new");
});

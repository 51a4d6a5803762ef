// Bringing files into the music folder from a screen other than Home.

import { upload } from "./page.js";
import { toast } from "./ui.js";

/** `make` is "song" or "demo". One file is opened. Of several, each is left on Home. */
export async function bringIn(files, make) {
  const stay = files.length > 1 ? "yes" : null;
  const label = make === "song" ? "Writing it down" : "Bringing it in";
  const taken = [];
  for (const file of files) {
    const refused = (why) => toast(`${file.name} was not taken. ${why}`, "notice");
    if (await upload("/bring", file, { make, stay }, { label, refused })) taken.push(file.name);
  }
  if (!stay || !taken.length) return;
  const done = make === "song" ? "Made a song of" : "Brought in";
  toast({ text: `${done} ${taken.join(", ")}.`, button: "All your music", go: "/" });
}

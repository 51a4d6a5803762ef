// The song: one section is in view, as notation and as a grid, under the whole form.

import "./song/arrangement.js";
import "./song/chords.js";
import "./song/drums.js";
import "./song/files.js";
import "./song/form.js";
import "./song/grid.js";
import "./song/locks.js";
import { byId } from "./song/section.js";
import "./song/staff.js";
import "./song/takes.js";
import "./song/transport.js";
import "./song/typing.js";
import "./song/undo.js";
import "./song/words.js";

byId("aside").prepend(byId("notices")); // where one that comes moves no note from under the hand

// The song: one section is in view, as notation and as a grid, under the whole form.

import { act, onState, state } from "./page.js";
import "./song/chords.js";
import "./song/files.js";
import "./song/form.js";
import "./song/grid.js";
import "./song/locks.js";
import { byId, inTurn } from "./song/section.js";
import "./song/staff.js";
import "./song/takes.js";
import "./song/transport.js";
import "./song/words.js";
import { isTyping, on } from "./ui.js";

byId("aside").prepend(byId("notices")); // where one that comes moves no note from under the hand

onState(() => {
  byId("undo").disabled = !state.can_undo;
  byId("redo").disabled = !state.can_redo;
  byId("title").defaultValue = state.title;
  if (document.activeElement !== byId("title")) byId("title").value = state.title;
});

on("click", "#undo, #redo", (button) => inTurn(() => act(button.id, {}, { queue: true })));

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (isTyping(event) || !(event.ctrlKey || event.metaKey) || !"zy".includes(key)) return;
  event.preventDefault();
  byId(key === "y" || event.shiftKey ? "redo" : "undo").click();
});

// Undo and Redo, as buttons and as keys.

import { act, onState, state } from "../page.js";
import { isTyping, on } from "../ui.js";
import { byId, inTurn } from "./section.js";

onState(() => {
  byId("undo").disabled = !state.can_undo;
  byId("redo").disabled = !state.can_redo;
});

on("click", "#undo, #redo", (button) => inTurn(() => act(button.id, {}, { queue: true })));

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (isTyping(event) || !(event.ctrlKey || event.metaKey) || !"zy".includes(key)) return;
  event.preventDefault();
  byId(key === "y" || event.shiftKey ? "redo" : "undo").click();
});

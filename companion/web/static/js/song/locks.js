// What in the section is the writer's, shown as locks. Another take changes only what is open.

import { on } from "../ui.js";
import { byId, edit, inTurn, onSection, section } from "./section.js";

onSection(() => {
  const { locked } = section();
  for (const button of document.querySelectorAll("[data-lock]")) {
    button.setAttribute("aria-pressed", locked.includes(button.dataset.lock));
  }
  byId("lock-words").textContent = locked.length
    ? `Another take keeps the ${locked.join(" and the ")}.`
    : "Another take may change both.";
});

on("click", "[data-lock]", ({ dataset: { lock: thing } }) => {
  const { id, locked } = section();
  const wanted = locked.includes(thing) ? "no" : "yes";
  inTurn(() => edit("set_lock", { section: id, thing, locked: wanted }));
});

// The whole arrangement, with sections across and players down. Each change is heard at once.

import { saving } from "../forms.js";
import { morph } from "../morph.js";
import { look, state } from "../page.js";
import { player } from "../player.js";
import { aboutToChange } from "../taps.js";
import { on, toast } from "../ui.js";
import { byId, edit, inTurn, onSection, place, show } from "./section.js";
import { hearSection, jump } from "./transport.js";

const view = byId("arrangement-view");
let asked;
let drawing = Promise.resolve();

function press(buttons, chosen) {
  for (const button of document.querySelectorAll(buttons)) {
    button.setAttribute("aria-pressed", button === chosen);
  }
}

function showView(name) {
  press("[data-view]", document.querySelector(`[data-view="${name}"]`));
  view.hidden = name !== "arrangement";
  document.querySelector(".page").hidden = !view.hidden;
  show(place);
}

/** Resolves once the song as it is now is drawn. */
function draw() {
  const wanted = `${place} ${state.revision}`;
  if (view.hidden || wanted === asked) return drawing;
  asked = wanted;
  drawing = look("arrangement", { place }).then((answer) => {
    if (wanted !== asked) return drawing;
    if (!answer) asked = null;
    else {
      aboutToChange();
      morph(view, answer.html);
      keepInSight(view.querySelector("[aria-current]"));
    }
  });
  return drawing;
}

function keepInSight(heading) {
  const scroller = byId("arrangement-scroller");
  const [box, frame, names] = [heading, scroller, scroller.querySelector("td")].map((each) =>
    each.getBoundingClientRect(),
  );
  if (box.left < names.right) scroller.scrollLeft -= names.right - box.left;
  else if (box.right > frame.right) scroller.scrollLeft += box.right - frame.right;
}

/** Make an edit for the section of a control's column, or for all of its kind, and hear it. */
async function direct(control, name, fields) {
  const at = Number(control.dataset.column);
  const section = state.sections[at][view.dataset.scope === "kind" ? "kind" : "id"];
  player.wake();
  if (at !== place) jump(at);
  const answer = await inTurn(() => edit(name, { section, ...fields }));
  if (answer && at === place) hearSection();
  await draw();
  return answer;
}

on("click", "[data-view]", ({ dataset }) => showView(dataset.view));
on("click", "#arrangement-view [data-lane]", () => showView("section"));
on("click", "button[data-scope]", (button) => {
  press("button[data-scope]", button);
  view.dataset.scope = button.dataset.scope;
});
on("click", "[data-player]", async (cell) => {
  const wanted = String(cell.getAttribute("aria-pressed") !== "true");
  const fields = { name: cell.dataset.player, plays: wanted === "true" ? "yes" : "no" };
  cell.setAttribute("aria-busy", "true");
  const answer = await direct(cell, "set_player", fields);
  cell.removeAttribute("aria-busy");
  if (answer && cell.isConnected && cell.getAttribute("aria-pressed") !== wanted) {
    toast(`${cell.getAttribute("aria-label")}: there is nothing for it to play here.`);
  }
});
on("click", "th [data-column], [data-direction]", async ({ dataset }) => {
  if (Number(dataset.column) !== place) jump(Number(dataset.column));
  await draw();
  view.querySelector(`[data-direct="${dataset.direction}"] select`)?.focus();
});
on("submit", "[data-direct]", (form, event) => {
  event.preventDefault();
  const { value: choice } = form.elements;
  saving(
    [choice],
    direct(form, "set_direction", { name: form.dataset.direct, value: choice.value }),
  );
});

onSection(draw);

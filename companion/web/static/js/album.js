// Album Brew: the dialogs, the cards and the ballot.

import { fieldsAround } from "./album/listening.js";
import { sendWithFiles } from "./album/send.js";
import "./album/turn.js";
import { download, look, onState } from "./page.js";
import { h, on } from "./ui.js";

// The frame fills a dialog's fields. This fills its lines of text.
on("click", "[data-dialog][data-fill]", ({ dataset }) => {
  const fill = JSON.parse(dataset.fill);
  for (const line of document.getElementById(dataset.dialog).querySelectorAll("[data-text]")) {
    const text = fill[line.dataset.text];
    line.textContent = text ? (line.dataset.lead ?? "") + text : "";
    line.hidden = !text;
  }
});

// What was found in the demo may take a second, so it follows into the open dialog.
on("click", "[data-dialog=facts]", async ({ dataset }) => {
  const { song } = JSON.parse(dataset.fill);
  const form = document.querySelector("#facts form");
  const show = ({ found, doubt }) => {
    for (const field of form.elements) field.placeholder = found[field.name] ?? "";
    Object.assign(document.getElementById("doubt"), { textContent: doubt, hidden: !doubt });
  };
  show({ found: {}, doubt: "" });
  const facts = await look("facts", { song });
  if (facts && form.elements.song.value === String(song)) show(facts);
});

on("submit", "form[data-send]", (form, event) => {
  event.preventDefault();
  sendWithFiles(form, "upload", form.dataset.send);
});
on("submit", "[data-sketch]", (form, event) => {
  event.preventDefault();
  form.querySelector("[data-listen]").click();
});

on("click", "[data-more]", async (button) => {
  const card = button.closest("[data-card]");
  const list = card.querySelector("[data-more-ideas]");
  const more = list.children.length / 3 + 1;
  const answer = await look("ideas", { card: card.dataset.card, more });
  list.append(...(answer?.ideas ?? []).map((idea) => h("li", {}, idea)));
});

on("click", "[data-fetch]", ({ dataset: { fetch, fields, label } }) =>
  look(fetch, JSON.parse(fields ?? "{}"), { label }),
);
on("click", "[data-part]", (button) =>
  download("part", fieldsAround(button.form.querySelector("[data-listen]"))),
);

function countPoints() {
  const ballot = document.getElementById("ballot");
  if (!ballot) return;
  const given = [...new FormData(ballot).values()].reduce((sum, text) => sum + Number(text), 0);
  const left = ballot.dataset.points - given;
  document.getElementById("points-left").textContent =
    left < 0 ? `${-left} too many` : `${left} left`;
  ballot.querySelector(".primary").dataset.confirm =
    left > 0 ? `You have not given ${left} of your points. Vote without them?` : "";
}

on("click", "button[data-step]", (button) => {
  const points = button.parentElement.querySelector("input");
  points.value = Math.max(0, Number(points.value) + Number(button.dataset.step)) || "";
  countPoints();
});
on("input", "[form=ballot]", countPoints);
onState(countPoints);

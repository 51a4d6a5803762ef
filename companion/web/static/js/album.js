// Album Brew: the dialogs, the cards and the ballot.

import { fieldsAround } from "./album/listening.js";
import { sendWithFiles } from "./album/send.js";
import "./album/turn.js";
import { Refusal, request, save, url } from "./api.js";
import { look, onState } from "./page.js";
import { h, on, toast } from "./ui.js";

on("click", "[data-open]", async (button) => {
  const dialog = document.getElementById(button.dataset.open);
  const form = dialog.querySelector("form");
  const fill = JSON.parse(button.dataset.fill);
  form.reset();
  if (dialog.id === "facts") {
    const facts = await look("facts", fill);
    if (!facts) return;
    Object.assign(fill, facts.said);
    for (const [name, text] of Object.entries(facts.found)) form.elements[name].placeholder = text;
  }
  for (const [name, value] of Object.entries(fill)) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  for (const line of dialog.querySelectorAll("[data-text]")) {
    const text = fill[line.dataset.text];
    line.textContent = text ? (line.dataset.lead ?? "") + text : "";
    line.hidden = !text;
  }
  dialog.showModal();
});

on("submit", "form[data-send]", async (form, event) => {
  event.preventDefault();
  if (await sendWithFiles(form, "upload", form.dataset.send)) form.closest("dialog").close();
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

async function orSayWhyNot(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message, "error");
  }
}

on("click", "[data-fetch]", ({ dataset: { fetch, fields, label } }) =>
  look(fetch, JSON.parse(fields ?? "{}"), { label }),
);
on("click", "[data-part]", (button) =>
  orSayWhyNot(async () => {
    const address = url("part", fieldsAround(button.form.querySelector("[data-listen]")));
    await request(address, { headers: { Range: "bytes=0-0" } });
    save(address);
  }),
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

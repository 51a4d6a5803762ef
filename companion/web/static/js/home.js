// Home: finding things in the library, a first song in one tap, and what can be done with an item.

import "./home/dropped.js";
import { openDialog, sendForm } from "./forms.js";
import { morph } from "./morph.js";
import { act, look, refresh } from "./page.js";
import { player } from "./player.js";
import { aboutToChange } from "./taps.js";
import { on } from "./ui.js";

const SEEDS = 1_000_000;
const sheet = document.getElementById("sheet");

/** The item that the sheet is about. Its name follows a renaming. */
let subject = null;

/** Change the page's address, from which the server draws it, so that Back and Reload keep it. */
function view(changes) {
  const address = new URL(location);
  for (const [name, value] of Object.entries(changes)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, "", address);
  return refresh();
}

on("input", "#search", (field) => view({ search: field.value, show: null }));
on("change", "#order", (field) => view({ order: field.value, show: null }));
on("click", "[data-show]", (button) => view({ show: button.dataset.show }));
on("click", "#more-ways", (button) =>
  button.setAttribute("aria-expanded", button.getAttribute("aria-expanded") === "false"),
);

on("click", "[data-lucky]", async () => {
  const lucky = String(1 + Math.floor(Math.random() * SEEDS));
  player.play("/lucky", { lucky });
  await view({ lucky });
  document.querySelector(".lucky")?.scrollIntoView({ block: "nearest" });
});
on("click", "#keep-lucky", async (button) => {
  if (await act("/keep", { lucky: button.dataset.seed })) view({ lucky: null });
});
on("click", "#drop-lucky", ({ dataset }) => {
  if (player.isPlaying("/lucky", { lucky: dataset.seed })) player.stop();
  view({ lucky: null });
});

/** Draw the sheet, and resolve to whether that worked and it is still wanted. */
async function drawSheet(about) {
  const drawn = await (about.name ? look("/about", { item: about.name }) : look("/bin"));
  if (!drawn || about !== subject) return false;
  aboutToChange();
  document.getElementById("sheet-title").textContent = drawn.title;
  morph(document.getElementById("sheet-body"), drawn.html);
  return true;
}

on("click", "[data-about]", async ({ dataset }) => {
  subject = { name: dataset.about, renamed: Promise.resolve() };
  if (await drawSheet(subject)) openDialog(sheet, { item: subject.name });
});

// Each renaming waits for the last, since that changes the name by which the item is known.
on("submit", "#naming", (form, event) => {
  event.preventDefault();
  const about = subject;
  sendForm(form, event.submitter, (values) => {
    about.renamed = about.renamed.then(async () => {
      const answer = await act("/rename", { ...values, item: about.name });
      if (!answer) return null;
      about.name = answer.item;
      await drawSheet(about);
      return answer;
    });
    return about.renamed;
  });
});

function showProgress() {
  const cover = document.querySelector('.cover:has([data-sound][aria-pressed="true"])');
  cover?.style.setProperty("--played", (player.position ?? 0) / (player.seconds || 1));
}
setInterval(showProgress, 250);

// The Notebook: picking a card lights its places, which the server has drawn already.

import { act, look, onState, state } from "./page.js";
import { player } from "./player.js";
import { announce, isTyping, on, toast } from "./ui.js";

const VALUES = ["whole", "half", "quarter", "eighth"];
const SUITS = ["H", "D", "C", "S"];
const all = (selector) => [...document.querySelectorAll(selector)];

let picked = null;
let firstDealt = null;

function pick(card) {
  picked = card;
  document.querySelector(".notebook").dataset.step = card ? "place" : "pick";
  for (const button of all("[data-pick]")) {
    button.setAttribute("aria-pressed", button.dataset.pick === card);
  }
  for (const place of all("[data-with]")) place.hidden = place.dataset.with !== card;
  for (const place of all(".hinted")) place.classList.remove("hinted");
  const hint = document.getElementById("hint");
  if (hint) hint.textContent = "";
}

function markDealt(card) {
  firstDealt = card;
  for (const each of all("[data-deal]"))
    each.setAttribute("aria-pressed", each.dataset.deal === card);
}

function soundWhatChanged(hook, before) {
  const changed = hook.flatMap((note, at) => (`${note}` === `${before[at]}` ? [] : [at + 1]));
  if (changed.length && navigator.userActivation?.hasBeenActive !== false) {
    player.play("notes", { first: changed[0], last: changed.at(-1) });
  }
}

onState((now, before) => {
  const isSameTurn = now.revision === before?.revision;
  pick(isSameTurn ? picked : null);
  markDealt(isSameTurn ? firstDealt : null);
  if (!before || isSameTurn) return;
  soundWhatChanged(now.hook, before.hook);
  if (now.preview !== null && before.preview === null) {
    toast(`The radio played a preview of your song: ${now.preview} points.`, "good");
  }
  announce(document.getElementById("summary").textContent);
  if (document.activeElement === document.body || document.activeElement.hidden) {
    document.querySelector("[data-pick], #onward")?.focus({ preventScroll: true });
  }
});

on("click", "[data-pick]", (button) => {
  player.wake();
  pick(button.dataset.pick === picked ? null : button.dataset.pick);
});

on("click", "#ask-hint", async () => {
  const asked = state.revision;
  const answer = await look("hint");
  if (!answer || state.revision !== asked) return;
  const place = all("[data-move]").find((each) => each.dataset.move === answer.hint.move);
  pick(place.dataset.with);
  place.classList.add("hinted");
  place.focus();
  document.getElementById("hint").textContent = answer.hint.reasons;
});

on("click", "[data-deal]", (button) => {
  const card = button.dataset.deal;
  if (firstDealt && firstDealt !== card) act("play", { move: `deal ${firstDealt} ${card}` });
  markDealt(firstDealt ? null : card);
});

/** Change a copy of the paper sheet, once this page's earlier taps have been saved. */
let copying = Promise.resolve();
function copy(button, change) {
  player.wake();
  const label = button.getAttribute("aria-label");
  copying = copying.then(async () => {
    const { hook, themes } = structuredClone(state);
    change(hook, themes);
    await act("paper", {
      hook: hook.map((note) => note.join("")).join(" "),
      themes: themes.join(" "),
    });
    if (button.isConnected || document.activeElement.matches("input, .spot")) return;
    document.querySelector(`.spot[aria-label="${label}"]`)?.focus({ preventScroll: true });
  });
}

const next = (list, item) => list[(list.indexOf(item) + 1) % list.length];

on("click", "[data-line]", (spot) =>
  copy(spot, (hook) => {
    const [at, line] = [Number(spot.dataset.measure) - 1, Number(spot.dataset.line)];
    const [oldLine, value = VALUES[0]] = hook[at] ?? [];
    hook[at] = [line, line === oldLine ? next(VALUES, value) : value];
  }),
);
on("click", "[data-box]", (box) =>
  copy(box, (_, themes) => {
    themes[box.dataset.box] = next(SUITS, themes[box.dataset.box]);
  }),
);
on("click", "#erase-note", (button) => copy(button, (hook) => hook.pop()));
on("click", "#erase-theme", (button) => copy(button, (_, themes) => themes.pop()));

document.addEventListener("keydown", (event) => {
  if (isTyping(event) || event.altKey || event.repeat) return;
  const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
  if ((event.ctrlKey || event.metaKey) && !isUndo) return;
  const [left, right] = all("[data-pick]");
  const [hint, undo, listen] = ["ask-hint", "undo", "listen"].map((id) =>
    document.getElementById(id),
  );
  const button = isUndo ? undo : { 1: left, 2: right, h: hint, u: undo, l: listen }[event.key];
  button?.focus();
  button?.click();
  if (event.key === "Escape") pick(null);
});

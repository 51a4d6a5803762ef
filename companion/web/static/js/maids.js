// Meter Maids: laying cards in a measure and counting them. The server says whether it is legal.

import { sendForm, showStored } from "./forms.js";
import { act, look, onState, state } from "./page.js";
import { player } from "./player.js";
import { announce, drag, h, on } from "./ui.js";

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const RESTS = { rq: 1, rh: 2 };
const ROOM_SIZED = "(min-width: 48rem) and (min-height: 32rem) and (orientation: landscape)";

/** The cards in the measure: each one's place in the hand, how it is typed, and its beats. */
let laid = [];
let isAloud = true;

const beats = () => laid.reduce((sum, card) => sum + card.beats, 0);
const isPalette = () => byId("held").matches(".palette");
const mover = () => byId("claimer")?.value ?? document.querySelector("[data-mine]").dataset.mine;

function draw() {
  if (!byId("tray")) return;
  const hint = h("p", { class: "muted" }, "Tap or drag cards here, in order.");
  let beat = 0;
  const slots = laid.map((card, at) => {
    const counts = Array.from({ length: card.beats }, () => h("i", {}, String(++beat)));
    return slot(card, at, counts);
  });
  byId("tray").replaceChildren(...(slots.length ? slots : [hint]));
  byId("beats").textContent = laid.length ? `${beats()} beat${beats() === 1 ? "" : "s"}` : "";
  byId("hear-cards").disabled = !beats();
  byId("aloud").setAttribute("aria-pressed", isAloud);
  for (const card of all("[data-held]")) {
    card.disabled = !isPalette() && laid.some(({ held }) => held === card.dataset.held);
  }
  const hasBar = laid.some((card) => card.typed === "bar");
  for (const target of all("[data-owner]"))
    target.hidden = !hasBar || target.dataset.owner !== mover();
  for (const target of all("[data-other]")) {
    target.hidden = laid.length !== 1 || target.dataset.other === mover();
  }
  byId("hand").classList.toggle("is-laying", laid.length > 0);
}

function slot(card, at, counts) {
  const inHand = document.querySelector(`[data-held="${card.held}"]`);
  const isRest = card.typed in RESTS;
  const face = isRest ? byId("rests").content.children[card.beats - 1] : inHand.firstElementChild;
  const takeBack = {
    class: "card",
    "aria-label": `Take back ${inHand.getAttribute("aria-label")}`,
    onclick: () => change(() => laid.splice(at, 1)) ?? inHand.focus({ preventScroll: true }),
  };
  const other = card.typed === "rq" ? "rh" : "rq";
  const turn = {
    class: "small",
    onclick: () => change(() => Object.assign(card, { typed: other, beats: RESTS[other] })),
  };
  return h(
    "div",
    { class: "slot", style: `--beats: ${Math.max(1, card.beats)}` },
    h("button", takeBack, face.cloneNode(true)),
    h("span", { class: "counts" }, counts),
    isRest && h("button", turn, card.beats === 1 ? "Make it 2" : "Make it 1"),
  );
}

function change(rearrange) {
  const before = beats();
  rearrange();
  byId("why").textContent = "";
  draw();
  if (beats() > before) countAloud(before + 1, beats());
}

/** With a voice on this device only, so that nothing goes to a network. */
function countAloud(first, last) {
  const voices = window.speechSynthesis?.getVoices().filter((voice) => voice.localService) ?? [];
  const voice = voices.find((each) => each.lang.startsWith(navigator.language.slice(0, 2)));
  if (!isAloud) return;
  if (!voice) {
    if (laid.at(-1).typed.match(/^[hqe][A-G]/)) player.play("cards", { cards: laid.at(-1).typed });
    return;
  }
  const numbers = Array.from({ length: last - first + 1 }, (_, n) => first + n).join(", ");
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(numbers), { voice }));
}

function lay({ dataset }, at = laid.length) {
  const typed = dataset.card === "rest" ? "rq" : dataset.card;
  const card = { held: dataset.held, typed, beats: RESTS[typed] ?? Number(dataset.beats) };
  change(() => laid.splice(at, 0, card));
}

on("click", "[data-held]", (card) => lay(card));
on("pointerdown", "[data-held]", (card, press) => {
  let at = null;
  const putDown = () => {
    card.style.translate = "";
    byId("tray").classList.remove("dropping");
  };
  drag(card, press, {
    move(dx, dy, { clientX, clientY }) {
      const box = byId("tray").getBoundingClientRect();
      const isOver = clientY > box.top && clientY < box.bottom;
      const isBefore = (each) => each.getBoundingClientRect().right < clientX;
      at = isOver ? all(".slot > .card").filter(isBefore).length : null;
      card.style.translate = `${dx}px ${dy}px`;
      byId("tray").classList.toggle("dropping", isOver);
    },
    drop() {
      putDown();
      if (at !== null) lay(card, at);
    },
    cancel: putDown,
  });
});

/** On a phone, the place for it is below the window. */
function explain(words) {
  if (!byId("why")) return;
  byId("why").textContent = words;
  byId("why").scrollIntoView({ block: "nearest" });
}

on("click", "[data-lay]", async ({ dataset }) => {
  if (!laid.length) return explain("First lay some of the cards above in the measure.");
  const cards = laid.map((card) => card.typed);
  if (dataset.owner) cards.splice(cards.indexOf("bar"), 1);
  const name = byId("claimer")?.selectedOptions[0].dataset.name;
  const sent = [...laid];
  player.wake();
  const move = [name, dataset.lay, ...cards].join(" ").trim();
  if (await act("play", { move, player: name }, { refused: explain })) {
    laid = laid.filter((card) => !sent.includes(card)); // the next claim may be begun already
    draw();
  }
});

on("change", "#claimer", draw);
on("click", "#aloud", () => {
  isAloud = !isAloud;
  draw();
});

on("click", "#hear-cards", async () => {
  const playing = player.play("cards", { cards: laid.map((card) => card.typed).join(" ") });
  const light = (beat) =>
    all(".counts i").forEach((count, at) => {
      count.classList.toggle("lit", at === beat);
    });
  const timer = setInterval(() => {
    light(player.position === null ? -1 : Math.floor((beats() * player.position) / player.seconds));
  }, 40);
  await playing;
  clearInterval(timer);
  light(-1);
});

on("click", "#ask-hint", async () => {
  const asked = state.revision;
  const hint = await look("hint");
  if (!hint || state.revision !== asked || !byId("hand")) return; // the screen has been passed on
  const [word, ...rest] = hint.move.split(" ");
  if (word === "draw") {
    const place = rest[0] === "mystery" ? 0 : rest.at(-1);
    const card = document.querySelector(`[data-draw="${place}"]`);
    card.setAttribute("aria-pressed", "true");
    card.focus();
  } else {
    const isIt = (play) => JSON.parse(play.dataset.fields).move === hint.move;
    all("#plays button").find(isIt)?.focus();
  }
  explain(hint.words);
});

on("click", "[data-act=take]", () => player.wake());

// Every screen at the table goes on to the next game together.
onState((now, before) => {
  if (now.has_next_game && before && !before.has_next_game) act("again");
});

on("submit", "#end", (form, event) => {
  event.preventDefault();
  const end = (counts) => act("play", { move: `end ${Object.values(counts).join(" ")}` });
  sendForm(form, event.submitter, end);
});

// The form stays open if it was typed in meanwhile, and then corrects the move as it was saved.
on("submit", "#correct", (form, event) => {
  event.preventDefault();
  sendForm(form, event.submitter, async (values) => {
    const answer = await act("correct", values);
    const { index, was, move } = form.elements;
    if (answer && index.value === values.index) {
      was.value = answer.move;
      showStored(move, answer.move);
    }
    return answer;
  });
});

/** Nobody scrolls a projector, so there the seats shrink until every claim is in sight. */
function fit() {
  const { style } = document.body;
  style.removeProperty("--scale");
  if (!matchMedia(ROOM_SIZED).matches) return;
  const largest = document.querySelector(".has-hand") ? 1 : 1.6;
  for (let scale = largest; scale > 0.45; scale -= 0.05) {
    style.setProperty("--scale", scale);
    if (document.querySelector(".seats").getBoundingClientRect().bottom + scrollY < innerHeight)
      break;
  }
}
addEventListener("resize", fit);
onState(fit);

let hand;
onState((now, before) => {
  const seat = document.querySelector("[data-mine]")?.id;
  const held = [seat, ...all("[data-held]").map((card) => card.dataset.card)].join();
  if (held !== hand) laid = []; // another player's move leaves a half-laid measure as it is
  hand = held;
  draw();
  if (!before || now.revision === before.revision) return;
  if (byId("why")) byId("why").textContent = "";
  announce([...state.told, byId("turn").textContent].join(" "));
  if (
    now.is_host &&
    now.plays.length > before.plays.length &&
    navigator.userActivation?.hasBeenActive !== false
  ) {
    player.play("claim", { number: now.plays.at(-1) });
  }
});

// The music stand's controls. Each command goes to whoever has the song: the computer's jam, the
// band in this browser or, while nothing plays, the plan that the next start will use.

import { get, Refusal } from "./api.js";
import { keepAwake } from "./awake.js";
import { outputSwitch, setup, showSetup } from "./devices.js";
import { openDialog } from "./forms.js";
import { computer } from "./output.js";
import { act, onState, state } from "./page.js";
import { player } from "./player.js";
import { BrowserBand } from "./stand_band.js";
import { draw, signs } from "./stand_view.js";
import { aboutToChange } from "./taps.js";
import { h, icon, isTyping, on, toast } from "./ui.js";

const KEYS = {
  " ": "#play",
  q: "#stop",
  l: "#loop",
  c: "#count-in",
  t: "#another",
  k: "#keep",
  m: "#keep-that",
  ...alike("#later", "ArrowRight", "n"),
  ...alike("#earlier", "ArrowLeft", "p"),
  ...alike("#faster", "ArrowUp", "+", "="),
  ...alike("#slower", "ArrowDown", "-"),
  u: "#higher",
  d: "#lower",
};

const ONCE = { once: true };

const $ = (id) => document.getElementById(id);
const isOwner = Boolean($("output"));
const songName = decodeURIComponent(document.body.dataset.base.split("/")[2]);
const band = new BrowserBand();
let rest = state.rest;
let commands = Promise.resolve();
let isStarting = false;
let wantsRecording = false;
let wantsOffer = false;
let news = "";

function alike(selector, ...keys) {
  return Object.fromEntries(keys.map((key) => [key, selector]));
}

const partNames = () => rest.view.parts.map((part) => part.name);
const isOnComputer = () => isOwner && setup.where() === "computer";
const canRecord = () => isOnComputer() && setup.has("input");
const willRecord = () => wantsRecording && canRecord();

/** One at a time and in order, since each builds on the last. */
function inTurn(work) {
  commands = commands.then(work).catch((error) => {
    if (!(error instanceof Refusal)) return reportError(error);
    toast(error.message, "error");
  });
  return commands.then(show);
}

async function restAt(plan, action, value) {
  rest = await get("steer", { plan: JSON.stringify(plan), action, value });
  const address = new URL(location);
  if (rest.plan.improvise) address.searchParams.set("improvise", 1);
  else address.searchParams.delete("improvise");
  if (address.href !== location.href) history.replaceState(null, "", address);
  return rest;
}

/** `done` is called unless the command is refused. */
function command(action, value, done) {
  return inTurn(async () => {
    if (computer.isOurs) return computer.send(action, value).then(done);
    const answer = await (band.isPlaying
      ? band.steer(action, value)
      : restAt(rest.plan, action, value));
    if (answer?.news.length) toast(answer.news.join("\n"), "error");
    else done?.();
  });
}

async function playOrPause() {
  if (computer.isOurs) return computer.send("pause");
  if (band.isPlaying) {
    const { plan } = band;
    band.stop();
    return restAt(plan);
  }
  await setup.ready;
  wantsRecording = willRecord();
  if (!isOnComputer()) return band.start(rest.plan);
  isStarting = true;
  show();
  const plan = JSON.stringify(rest.plan);
  await computer.start({ ...setup.fields(partNames()), plan, record: willRecord() });
  isStarting = false;
}

async function stop() {
  if (computer.live.view) return computer.send("stop");
  const plan = band.isPlaying ? band.plan : rest.plan;
  band.stop();
  await restAt(plan, "stop");
}

/** The improvisation has bars of its own, so whatever is playing stops. */
async function switchImprovising() {
  const { plan } = computer.isOurs ? computer.live : band.isPlaying ? band : rest;
  band.stop();
  if (computer.isOurs) {
    await computer.send("stop");
    if (computer.isOurs) await new Promise((end) => computer.addEventListener("end", end, ONCE));
  }
  const wanted = { ...plan, improvise: !plan.improvise, loop: null };
  inTurn(() => restAt(wanted, "stop"));
}

function show() {
  const { live } = computer;
  const view = (computer.isOurs ? live.view : band.view) ?? rest.view;
  const choices = computer.isOurs ? live.choices : rest.choices;
  const isPlaying = band.isPlaying || (computer.isOurs && !view.is_paused);
  draw(view);
  $("play").setAttribute("aria-label", isPlaying ? "Pause" : "Play");
  $("play").classList.toggle("playing", isPlaying);
  $("play").setAttribute("aria-busy", isStarting || (band.isPlaying && !band.view));
  $("play").disabled = computer.isOurs && Boolean(view.leader);
  for (const control of document.querySelectorAll("[data-do], [data-choose]")) {
    control.disabled = !((control.dataset.do ?? control.dataset.choose) in choices);
  }
  const trade = choices["loop-over"][1];
  $("trade").hidden = !trade;
  $("trade").dataset.value = trade ?? "";
  $("listening").setAttribute("aria-pressed", Boolean(view.steady || view.trade || view.left_hand));
  const { improvise } = (computer.isOurs ? live : rest).plan;
  $("improvise")?.setAttribute("aria-pressed", improvise);
  $("microphone")?.toggleAttribute("hidden", improvise); // a track belongs to the song's own bars
  if (isOwner) showComputer(view, choices);
  keepAwake(isPlaying || computer.isOurs);
}

function showComputer(view, choices) {
  $("record").setAttribute("aria-pressed", computer.isOurs ? view.is_recording : willRecord());
  $("record").classList.toggle("recording", view.is_recording);
  $("record").disabled = computer.isOurs;
  for (const id of ["another", "keep"]) $(id).hidden = $(id).disabled;
  $("elsewhere").hidden = !computer.live.view || computer.isOurs;
  $("unheard").hidden = canRecord();
  const { offer, item } = computer.live;
  const isOffered = Boolean(offer) && item === songName;
  $("keep-that").hidden = !(isOffered || "keep-that" in choices);
  if (wantsOffer && isOffered) showOffer(offer);
  if (view.news !== news && view.news) toast(view.news);
  news = view.news;
}

function showOffer({ phrase, places }) {
  wantsOffer = false;
  aboutToChange();
  const keep = async (place) => {
    if (await act("keep-that", { phrase, place })) $("offer").close();
  };
  $("phrase").textContent = `Keep ${signs(phrase)} as:`;
  $("places").replaceChildren(
    ...places.map((place) => h("button", { onclick: () => keep(place) }, place)),
  );
  openDialog($("offer"), {});
}

function offerRecording({ told = [], recording }) {
  $("recorded").hidden = !(recording && told.length);
  if ($("recorded").hidden) return told.length && toast(told.join("\n"), "good");
  const name = encodeURIComponent(recording);
  const address = `/stand/${name}`;
  $("recorded").replaceChildren(
    h("span", {}, told.join(" ")),
    h("a", { class: "button small primary", href: `/take/${name}` }, "How did it go?"),
    h("a", { class: "button small", href: `${address}/file` }, icon("download"), "Download"),
  );
}

on("click", "[data-do]", (button) => command(button.dataset.do, button.dataset.value));
on("change", "select[data-choose]", (select) => command(select.dataset.choose, select.value));
on("submit", "#loop-over", (form, event) => {
  event.preventDefault();
  const { bars } = form.elements;
  const typed = bars.value;
  command("loop-over", typed, () => {
    bars.defaultValue = typed;
    if (bars.value === typed) form.closest("dialog").close();
  });
});
on("click", "#play", () => {
  player.wake();
  if (!isStarting) inTurn(playOrPause);
});
on("click", "#improvise", () => inTurn(switchImprovising));
on("click", "#choose-input", () => showSetup(partNames(), show));
on("click", "#keep-that", () => {
  wantsOffer = true;
  if (computer.isOurs) computer.send("keep-that", 1);
  else show();
});
$("offer").addEventListener("close", () => computer.isOurs && computer.send("keep-that", 0));
on("click", "#stop, #stop-elsewhere", () => inTurn(stop));
on("click", "#record, #trade", (button) => {
  if (button.id === "record") wantsRecording = !willRecord();
  const isWanted = button.id === "trade" || wantsRecording;
  if (isOwner && isWanted && !computer.isOurs && !canRecord()) {
    const what = button.id === "trade" ? "For the lead to answer you" : "To record yourself";
    toast(`${what}, choose your MIDI instrument and use this computer.`);
    if (button.id === "record") showSetup(partNames(), show);
  }
  show();
});
document.addEventListener("keydown", (event) => {
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  if (event.key === " " && event.target.matches("button:focus-visible:not(.tapped), a")) return;
  const part = "1234567890".indexOf(event.key);
  const selector = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const control =
    part >= 0 ? $("parts").children[part] : selector && document.querySelector(selector);
  if (!control || control.hidden) return;
  event.preventDefault();
  control.click();
});
// Space is play and pause after a tap on any button, but presses one that was reached with Tab.
on("pointerdown", "button", (button) => button.classList.add("tapped"));
on("focusout", "button", (button) => button.classList.remove("tapped"));

band.addEventListener("change", show);
band.addEventListener("end", ({ detail }) =>
  inTurn(() => restAt(detail.plan, detail.isFinished ? "stop" : null)),
);
onState((fresh, before) => {
  if (!before || fresh.revision === before.revision) return show();
  inTurn(() => (band.isPlaying ? band.steer() : restAt(rest.plan)));
});
if (isOwner) {
  $("output").append(outputSwitch(partNames));
  setup.addEventListener("change", () => {
    if (!isOnComputer()) wantsRecording = false;
    if (band.isPlaying || computer.isOurs) inTurn(stop);
    else show();
  });
  computer.addEventListener("change", show);
  computer.addEventListener("end", () => {
    const { plan } = computer.live;
    offerRecording(computer.live);
    wantsRecording = false;
    wantsOffer = false;
    inTurn(() => restAt(plan ?? rest.plan, "stop"));
  });
  computer.watch();
}

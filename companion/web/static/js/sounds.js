// One song plays at a time, and what plays or records is in sight with a Stop.

import { get, post, Refusal } from "./api.js";
import { ask, goingOn, tell, toast } from "./ui.js";

const LOOK_MS = 300;
const BAND_LOOK_MS = 1500;
const OWN_STOPS = '.play[aria-pressed="true"], [data-stop]';

const isOwner = "isOwner" in document.body.dataset;
const windows = new BroadcastChannel("sounds");
const sounds = new Map(); // by what makes it, in this page
let band = null; // what this computer's band is playing, if anything
let shown = null;

/** Say that `maker` sounds until `silent`. Those of one `group` may sound together. */
export function sounding(maker, group, stop) {
  sounds.set(maker, { group, stop });
}

export function silent(maker) {
  sounds.delete(maker);
  show();
}

function stopSounds(except) {
  for (const { group, stop } of [...sounds.values()]) if (group !== except) stop();
}

/** Stop all but this group, in every window. Resolves to false if a recording is to go on. */
export async function makeRoom(group) {
  if (band && !(await mayEndRecording())) return false;
  if (band) await stopBand();
  stopSounds(group);
  windows.postMessage("stop");
  return true;
}

/** As `makeRoom`, before the band starts on a song. The server ends what it was playing. */
export async function makeRoomForTheBand(item) {
  if (band && band.item !== item && !(await mayEndRecording())) return false;
  stopSounds();
  windows.postMessage("stop");
  return true;
}

async function mayEndRecording() {
  await lookAtBand();
  if (!band?.recording) return true;
  return ask(`You are still recording with ${band.title}. What you played is kept.`, "Stop it");
}

async function stopBand() {
  try {
    await post("/computer/command", { action: "stop" });
    const { recording, told } = await get("/computer/live", { once: true });
    if (recording) tell({ news: told });
    band = null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message, "error");
  }
  show();
}

async function lookAtBand() {
  const live = await get("/computer/live", { once: true }).catch(() => null);
  band = live?.view ? { ...live, title: live.view.title || "a song" } : null;
}

function isInSight(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}

function label() {
  if (!band && !sounds.size) return null;
  const isThisPages = !band || band.item === document.body.dataset.itemName;
  if (isThisPages && [...document.querySelectorAll(OWN_STOPS)].some(isInSight)) return null;
  if (!band) return "Playing";
  return band.recording ? `● Recording with ${band.title}` : `Playing ${band.title}`;
}

function stopAll() {
  stopSounds();
  if (band) stopBand();
}

function show() {
  const text = label();
  if (text === (shown?.firstChild.textContent ?? null)) return;
  shown?.remove();
  shown = text && goingOn(text, stopAll);
}

async function watchBand() {
  if (!document.hidden) await lookAtBand();
  setTimeout(watchBand, BAND_LOOK_MS);
}

async function mediaStarted({ target: media }) {
  if (!media.matches("audio")) return;
  sounding(media, media, () => media.pause());
  if (!(await makeRoom(media))) media.pause();
}

document.addEventListener("play", mediaStarted, { capture: true });
for (const type of ["pause", "emptied", "error"]) {
  document.addEventListener(type, ({ target }) => silent(target), { capture: true });
}
windows.addEventListener("message", () => stopSounds());
setInterval(show, LOOK_MS);
if (isOwner) watchBand();

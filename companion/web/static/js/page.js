// A screen's life: it draws the server's state, sends actions, and stays current.
//
// HTML alone can act:
//   <button data-act="play" data-fields='{"move": "5H note"}' data-confirm="Sure?">
//   <form data-act="title">, which sends its fields; with data-instant, on every change
//   <input type="file" data-upload="deliver">
//   <button data-sound="hook">, <button data-dialog="rules">, <button data-copy="text">
// data-label names slow work. An answer with `go` opens that address; its `news` are shown.

import { finished, get, post, put, Refusal, url } from "./api.js";
import { morph } from "./morph.js";
import { player } from "./player.js";
import { ask, copy, dismiss, h, on, toast } from "./ui.js";

const SILENCE_MS = 25000; // the server sends a beat every ten seconds
const RETRY_MS = 1000;

/** What the server last said. */
export let state = JSON.parse(document.getElementById("state").textContent);

const drawers = [];
const pending = new Set();
const sending = new WeakMap(); // by form
let lastAction = Promise.resolve();
let lastEdit = lastAction;
let drawn = 0;

/** Call `draw(state, before)` now and after every change. `before` is null the first time. */
export function onState(draw) {
  drawers.push(draw);
  draw(state, null);
}

/**
 * Do an action on the revision in view, and draw the outcome. Resolves to the answer, or to null
 * after showing why not. With `queue`, it waits for this page's earlier actions and builds on them,
 * as edits should and moves should not. Anything waits for edits, since the click that asks for it
 * may be what ended the typing. `refused(why)` shows a refusal in a place of its own.
 */
export async function act(action, fields = {}, { label, queue = false, refused } = {}) {
  const key = JSON.stringify([action, fields]);
  if (pending.has(key) && !queue) return null; // a double tap
  pending.add(key);
  const send = () => post(action, { revision: state.revision, ...fields }).then(took);
  const sent = (queue ? lastAction : lastEdit).then(send);
  lastAction = sent.catch(() => {});
  if (queue) lastEdit = lastAction;
  try {
    return await settled(sent, label, refused);
  } finally {
    pending.delete(key);
  }
}

/** Send a file to an upload action. Otherwise it is as `act`. */
export function upload(action, file, fields = {}, { label } = {}) {
  return settled(put(action, file, { revision: state.revision, ...fields }).then(took), label);
}

/** Ask for something that changes nothing. Resolves to the answer, or to null as `act` does. */
export function look(action, fields = {}, { label } = {}) {
  return settled(get(action, { revision: state.revision, ...fields }), label);
}

/** Fetch and draw the state. Changes on disk do this by themselves. */
async function refresh() {
  const ticket = ++drawn;
  try {
    const fresh = await get("state");
    if (ticket === drawn) draw(fresh);
    trouble(null);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.status === 401 || (error.status === 403 && !error.approve)) location.reload();
    else trouble(error.status ? error.message : LOST);
  }
}

/**
 * Call `take` with each value of one of the screen's feeds, and `lose` while there is none. It
 * rests while the tab is hidden, since a browser has only six connections for all of them.
 */
export function follow(action, take, lose = () => {}) {
  let source;
  let timer;
  const wait = (milliseconds, then) => {
    clearTimeout(timer);
    timer = setTimeout(then, milliseconds);
  };
  const broke = () => {
    source.close();
    lose();
    wait(RETRY_MS, open);
  };
  function open() {
    clearTimeout(timer);
    source?.close();
    if (document.hidden) return;
    source = new EventSource(url(action));
    wait(SILENCE_MS, broke);
    source.addEventListener("error", broke);
    source.addEventListener("beat", () => wait(SILENCE_MS, broke));
    source.addEventListener("message", (event) => {
      wait(SILENCE_MS, broke);
      take(JSON.parse(event.data));
    });
  }
  document.addEventListener("visibilitychange", open);
  open();
}

const LOST = "The server is not answering. All your moves are saved, and this page will catch up.";

function trouble(message) {
  const banner = document.getElementById("trouble");
  banner.hidden = !message;
  if (message && banner.textContent !== message) banner.textContent = message;
}

function took(answer) {
  if (answer.state) {
    drawn++;
    draw(answer.state);
  }
  return answer;
}

async function settled(sent, label, refused = (why) => toast(why, "error")) {
  try {
    let answer = await sent;
    dismiss("error"); // what it complained of has been put right
    if (answer.job) {
      answer = await finished(answer.job, label);
      await refresh();
    }
    const told = [...(answer.news ?? []), ...(answer.notices ?? [])];
    if (told.length) toast(told.join("\n"));
    if (told.length && answer.go) sessionStorage.setItem("told", told.join("\n"));
    if (answer.go) location.assign(url(answer.go));
    return answer;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refused(error.message);
    if (error.stale) await refresh();
    return null;
  }
}

function draw(fresh) {
  if (JSON.stringify(fresh) === JSON.stringify(state)) return;
  const before = state;
  state = fresh;
  if (state.html !== before.html) morph(document.getElementById("view"), state.html);
  for (const drawer of drawers) drawer(state, before);
}

function fieldsOf(element) {
  return JSON.parse(element.dataset.fields ?? "{}");
}

async function actFrom(element, button, fields, options) {
  const { act: action, label } = element.dataset;
  const confirm = button?.dataset.confirm;
  if (confirm && !(await ask(confirm, button.textContent.trim()))) return null;
  element.setAttribute("aria-busy", "true");
  const answer = await act(action, { ...fieldsOf(element), ...fields }, { label, ...options });
  element.removeAttribute("aria-busy");
  return answer;
}

onState(({ notices = [], title }) => {
  document.getElementById("notices").replaceChildren(...notices.map((text) => h("li", {}, text)));
  if (title) document.title = `${title} · Composition Companion`;
});
on("click", "[data-act]:not(form)", (button) => actFrom(button, button));
on("submit", "form[data-act]", async (form, event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(form, event.submitter));
  const [typed, isInstant] = [JSON.stringify(fields), "instant" in form.dataset];
  if (sending.get(form) === typed) return; // Enter both changes a field and submits its form
  sending.set(form, typed);
  const answer = await actFrom(form, event.submitter, fields, { queue: isInstant });
  sending.delete(form);
  if (answer) form.closest("dialog")?.close();
  else if (isInstant) form.reset();
});
on("change", "form[data-instant]", (form) => form.requestSubmit());
on("change", "input[data-upload]", async (input) => {
  const { upload: action, label } = input.dataset;
  for (const file of [...input.files]) await upload(action, file, fieldsOf(input), { label });
  input.value = "";
});
on("click", "[data-dialog]", (button) =>
  document.getElementById(button.dataset.dialog).showModal(),
);
on("click", "[data-close]", (button) => button.closest("dialog").close());
on("click", "[data-sound]", (button) => player.toggle(button.dataset.sound, fieldsOf(button)));
on("click", "[data-copy]", async ({ dataset }) => {
  if (await copy(dataset.copy)) toast("Copied.", "good");
  else toast(dataset.copy);
});

if (sessionStorage.getItem("told")) toast(sessionStorage.getItem("told")); // on the page before
sessionStorage.removeItem("told");

function markSounding() {
  for (const button of document.querySelectorAll("[data-sound]")) {
    button.setAttribute("aria-pressed", player.isPlaying(button.dataset.sound, fieldsOf(button)));
  }
}
player.addEventListener("change", markSounding);
onState(markSounding);

// By then every module of the page has run.
addEventListener("DOMContentLoaded", () => document.body.removeAttribute("data-loading"));

// After a break, the fetch tells a server that is gone from a link that was withdrawn.
follow("events", refresh, refresh);

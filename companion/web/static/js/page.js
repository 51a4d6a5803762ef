// A screen's life: it draws the server's state, sends actions, and stays current.
//
// HTML alone can act:
//   <button data-act="play" data-fields='{"move": "5H note"}' data-confirm="Sure?">
//   <form data-act="title">, which sends its fields; with data-instant, on every change
//   <input type="file" data-upload="deliver">, <button data-download="part">
//   <button data-sound="hook">, <button data-dialog="rules">, <button data-copy="text">
// data-label names slow work. An answer with `go` opens that address.
//
// Every screen keeps four habits, which are written here once:
//
// 1. Taps (taps.js). For a moment after a change, what is new under a finger takes no tap, and
//    neither does the control just tapped. data-repeat, on a control or around it, is for those
//    that are meant to be tapped quickly, such as + and −.
// 2. Forms (forms.js). An action takes its values when it is asked for. A dialog opens showing what
//    is stored, which data-fill='{"name": "value"}' on its button can supply. A form with
//    data-changes sends only what was changed. Typing outlasts whatever arrives, as long as its
//    form keeps its id, and a field whose save failed looks unsaved.
// 3. Nothing in silence (ui.js, sounds.js, notices.py). `news` and `notices` are shown with their
//    buttons. What plays, records or uploads is in sight with a Stop, and one song plays at a time.
// 4. Removals and secrets. A removal answers with an offer to undo it. data-secret="Ana", on a
//    button or a link, asks first whether Ana is the one looking.

import { check, finished, get, post, put, Refusal, save, url } from "./api.js";
import { follow } from "./feeds.js";
import { openDialog, sendForm } from "./forms.js";
import { morph } from "./morph.js";
import { player } from "./player.js";
import { aboutToChange, holdLastTap } from "./taps.js";
import { ask, askIfThatIs, copy, dismiss, h, on, tell, toast, worded } from "./ui.js";

/** What the server last said. */
export let state = JSON.parse(document.getElementById("state").textContent);

const drawers = [];
const pending = new Set();
const sending = new WeakMap(); // by form
let lastAction = Promise.resolve();
let lastEdit = lastAction;
let editsOnTheirWay = 0;
let drawn = 0;
let complete = null;

/** Call `draw(state, before)` now and after every change. `before` is null the first time. */
export function onState(draw) {
  drawers.push(draw);
  draw(state, null);
}

/**
 * For a screen with a large state. From now on the server is told which revision the page does
 * `have`, and may leave out what is as it was then. `fill(state)` returns the whole state.
 */
export function completeStatesWith(fill) {
  complete = fill;
  state = fill(state);
}

const have = () => (complete ? { have: state.revision } : {});

/**
 * Do an action on the revision in view, and draw the outcome. Resolves to the answer, or to null
 * after showing why not. With `queue`, it waits for this page's earlier actions and builds on them,
 * as edits should and moves should not. Anything waits for edits, since the click that asks for it
 * may be what ended the typing. `refused(why)` shows a refusal in a place of its own, and `retry`
 * is offered as a button if the server could not be reached.
 */
export async function act(action, fields = {}, { queue = false, ...options } = {}) {
  const key = JSON.stringify([action, fields]);
  if (pending.has(key) && !queue) return null;
  pending.add(key);
  const asked = { ...(queue ? {} : revisionInView()), ...JSON.parse(key)[1] };
  const send = () => post(action, { revision: state.revision, ...have(), ...asked }).then(took);
  const sent = (queue ? lastAction : lastEdit).then(send);
  lastAction = sent.catch(() => {});
  holdLastTap(sent);
  if (queue) {
    editsOnTheirWay++;
    lastEdit = lastAction.then(() => editsOnTheirWay--);
  }
  try {
    return await settled(sent, options);
  } finally {
    pending.delete(key);
  }
}

/** The revision for what is asked for now. This page's own edits may have yet to make it. */
function revisionInView() {
  return editsOnTheirWay || state.revision === undefined ? {} : { revision: state.revision };
}

/** Send a file to an upload action. Otherwise it is as `act`. */
export function upload(action, file, fields = {}, options = {}) {
  return settled(put(action, file, { revision: state.revision, ...fields }).then(took), options);
}

/** Ask for something that changes nothing. Resolves to the answer, or to null as `act` does. */
export function look(action, fields = {}, options = {}) {
  return settled(get(action, { revision: state.revision, ...fields }), options);
}

/** Download the file that a route sends, and show its notices, or why there is none. */
export async function download(action, fields = {}) {
  const address = url(action, fields);
  const checked = check(address).then(() => ({}));
  if (await settled(checked, {})) save(address);
}

/** Fetch and draw the state. Changes on disk do this by themselves. */
export async function refresh() {
  const ticket = ++drawn;
  const query = new URLSearchParams(location.search);
  try {
    const fresh = await get("state", { ...Object.fromEntries(query), key: null, ...have() });
    if (ticket === drawn) draw(fresh);
    trouble(null);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.status === 401 || (error.status === 403 && !error.approve)) location.reload();
    else trouble(error.status && error.error ? error.message : LOST);
  }
}

const LOST = "The server is not answering. All your moves are saved, and this page will catch up.";

function trouble(message) {
  const banner = document.getElementById("trouble");
  if (banner.hidden !== !message) aboutToChange();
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

async function settled(sent, { label, refused, retry }) {
  try {
    let answer = await sent;
    dismiss("error"); // what it complained of has been put right
    if (answer.job) {
      tell(answer);
      answer = await finished(answer.job, label);
      await refresh();
    }
    const told = { news: answer.news?.map(onThisRevision), notices: answer.notices };
    tell(told);
    if (answer.go) {
      sessionStorage.setItem("to tell", JSON.stringify({ ...told, news: answer.news }));
      location.assign(url(answer.go));
    }
    return answer;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const canRetry = retry && (error.stale || !error.status || error.status >= 500);
    const again = canRetry && { text: error.message, button: "Try again", onclick: retry };
    if (refused) refused(error.message);
    else toast(error.offer || again || error.message, "error");
    if (error.stale) await refresh();
    return null;
  }
}

/** An offer such as Undo is about things as they stand, and must not undo a later change. */
function onThisRevision(news) {
  return news.act ? { ...news, fields: { revision: state.revision, ...news.fields } } : news;
}

function draw(sent) {
  const fresh = complete ? complete(sent) : sent;
  if (JSON.stringify(fresh) === JSON.stringify(state)) return;
  aboutToChange();
  const before = state;
  state = fresh;
  if (state.html !== before.html) morph(document.getElementById("view"), state.html);
  for (const drawer of drawers) drawer(state, before);
}

function fieldsOf(element) {
  return JSON.parse(element.dataset.fields ?? "{}");
}

/** Resolves to whether a button's question, if it has one, was answered with yes. */
async function isConfirmed(button) {
  const { confirm, secret } = button.dataset;
  if (confirm) return ask(confirm, button.textContent.trim() || button.getAttribute("aria-label"));
  return askIfThatIs(secret);
}

async function actFrom(element, button, values, options) {
  const { act: action, label } = element.dataset;
  let fields = { ...fieldsOf(element), ...values };
  if (button?.dataset.confirm || button?.dataset.secret) {
    fields = { ...revisionInView(), ...fields };
    if (!(await isConfirmed(button))) return null;
  }
  element.setAttribute("aria-busy", "true");
  const answer = await act(action, fields, { label, ...options });
  element.removeAttribute("aria-busy");
  return answer;
}

onState(({ notices = [], title }, before) => {
  if (title) document.title = `${title} · Composition Companion`;
  if (before && JSON.stringify(notices) === JSON.stringify(before.notices ?? [])) return;
  const lines = notices.map((notice) => h("li", {}, worded(notice)));
  document.getElementById("notices").replaceChildren(...lines);
});
on("click", "[data-act]:not(form)", (button) => actFrom(button, button));
on("click", "a[data-secret]", async (link, event) => {
  event.preventDefault();
  const { href, target } = link;
  if (await isConfirmed(link)) open(href, target || "_self");
});
on("submit", "form[data-act]", async (form, event) => {
  event.preventDefault();
  const { submitter } = event;
  const typed = JSON.stringify([...new FormData(form, submitter)]);
  if (sending.get(form) === typed) return; // Enter both changes a field and submits its form
  sending.set(form, typed);
  const queue = "instant" in form.dataset;
  const isTyped = form.querySelector("textarea, input:not([type]), [type=text], [type=number]");
  const retry = queue && isTyped && (() => form.requestSubmit());
  await sendForm(form, submitter, (values) => actFrom(form, submitter, values, { queue, retry }));
  if (sending.get(form) === typed) sending.delete(form);
});
on("change", "form[data-instant]", (form) => form.requestSubmit());
on("change", "input[data-upload]", async (input) => {
  const { upload: action, label } = input.dataset;
  const [files, fields] = [[...input.files], fieldsOf(input)];
  input.value = "";
  for (const file of files) await upload(action, file, fields, { label });
});
on("click", "[data-download]", (button) => download(button.dataset.download, fieldsOf(button)));
on("click", "[data-dialog]", ({ dataset }) =>
  openDialog(document.getElementById(dataset.dialog), JSON.parse(dataset.fill ?? "{}")),
);
on("click", "[data-close]", (button) => button.closest("dialog").close());
on("click", "[data-sound]", (button) => player.toggle(button.dataset.sound, fieldsOf(button)));
on("click", "[data-copy]", async ({ dataset }) => {
  if (await copy(dataset.copy)) toast("Copied.", "good");
  else toast(dataset.copy);
});

addEventListener("beforeunload", (event) => {
  const unsaved = [...document.querySelectorAll("[data-unsaved]")];
  if (unsaved.some((field) => field.offsetParent)) event.preventDefault();
});

tell(JSON.parse(sessionStorage.getItem("to tell") ?? "{}")); // on the page before
sessionStorage.removeItem("to tell");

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

// The recorder, which any <button data-record="/song/NAME"> opens. See companion/web/recording.py.
//
// The button's data-fields go with every request, and data-from is a selector for the name of the
// section to start from. Its steps are ready, starting, recording and review; testing the delay;
// and playing the backing for the phone's own recorder.

import { get, put, Refusal, request, url } from "./api.js";
import { keepAwake } from "./awake.js";
import { revert, showStored } from "./forms.js";
import { refresh, state } from "./page.js";
import { clock } from "./player.js";
import { delayIn, knownDelay, playClicks, rememberDelay, TEST_SECONDS } from "./recorder/delay.js";
import { checkStart, readStart, sayingStart } from "./recorder/start.js";
import { formerName, straysFor } from "./recorder/strays.js";
import { mayHaveMicrophone, peakOf, Studio } from "./recorder/studio.js";
import { Take, waitingTakes } from "./recorder/takes.js";
import {
  clearSong,
  dialog,
  part,
  say,
  showCues,
  showLevel,
  showStep,
  warn,
} from "./recorder/view.js";
import { makeRoom, silent, sounding } from "./sounds.js";
import { h, on, tell, toast } from "./ui.js";

const LEAD = 0.2; // seconds between a tap and the first sound
const SHORTEST_COUNT_IN = 1.5; // seconds
const RING_OUT = 4; // seconds after the backing, for the last note
const ENOUGH_TO_PLACE = 40; // seconds of a take
const LOOK_MS = 50;

const PHONE_ADVICE =
  "Your phone’s own recorder will do. Play the backing aloud, here or on another device, and the take finds its place by it.";
const UNSTORED =
  "This device has no room to store the take. Keep it, or save it as a file, before you leave the page.";

/** While the dialog is open: its song or card, its studio, and what has been fetched for it. */
let visit = null;
let step = "ready";
/** What is sounding: `look()` is called often, `hear(piece)` for all input, and `end()` once. */
let run = null;
/** The one under review. */
let take = null;

const targetOf = ({ dataset }) => url(dataset.record, JSON.parse(dataset.fields ?? "{}"));
const chosenSection = () => visit.cues.sections[part("from").selectedIndex];

function goTo(next) {
  step = next;
  showStep(step, visit.input);
}

/** Takes that wait under a `formerTarget` are shown in place of its own, and stay filed there. */
async function open(button, formerTarget) {
  if (visit) return;
  const { record: base, fields = "{}", from } = button.dataset;
  const studio = new Studio();
  const input = mayHaveMicrophone ? "microphone" : "phone";
  const opened = { base, fields: JSON.parse(fields), target: targetOf(button), studio, input };
  opened.from = from && document.querySelector(from)?.textContent.trim();
  visit = opened;
  studio.addEventListener("piece", ({ detail }) => {
    showLevel(peakOf(detail.samples) / 32767);
    run?.hear?.(detail);
  });
  studio.addEventListener("lost", () => {
    stop();
    warn("The microphone has gone. What you played until then is safe.");
  });
  warn("");
  say("");
  clearSong();
  goTo("opening");
  dialog.showModal();
  keepAwake(true);
  fetchBacking().catch(explain);
  const waiting = await waitingTakes(formerTarget ?? opened.target);
  if (visit !== opened) return;
  if (waiting.length) review(waiting.at(-1));
  else getReady();
}

function closed() {
  const { studio } = visit;
  const isLeftWaiting = step === "review" || step === "recording";
  step = "closed";
  stop();
  part("start").blur(); // what was being typed belongs to this take
  studio.close();
  [visit, take] = [null, null];
  keepAwake(false);
  if (isLeftWaiting) offerWaitingTakes();
}

function explain(error) {
  if (!(error instanceof Refusal)) throw error;
  warn(error.message);
}

/** Resolves once `visit` has its `cues` and any `backing`. After a failure it tries again. */
function fetchBacking() {
  const opened = visit;
  const { base, fields, studio } = opened;
  const fetchAll = async () => {
    opened.cues ??= (await get(`${base}/cues`, fields)).cues;
    if (visit !== opened) return;
    if (!opened.isDrawn) showSong();
    if (!opened.cues.has_backing) return;
    const response = await request(url(`${base}/backing`, fields));
    try {
      opened.backing = await studio.decode(await response.arrayBuffer());
    } catch {
      if (visit === opened) throw new Refusal(0, { error: "The backing broke off. Try again." });
    }
  };
  opened.fetched ??= fetchAll().catch((error) => {
    opened.fetched = null;
    throw error;
  });
  return opened.fetched;
}

function showSong() {
  const { title, facts, sections } = visit.cues;
  const first = sections.findIndex(({ name }) => name === visit.from);
  visit.isDrawn = true;
  part("facts").textContent = [title, facts].filter(Boolean).join(" · ");
  part("from").replaceChildren(...sections.map(({ name }) => h("option", {}, name)));
  part("from").selectedIndex = Math.max(0, first);
  showCues(sections, chosenSection().at);
}

function getReady() {
  take = null;
  const why = mayHaveMicrophone ? "" : "This link gives no microphone. ";
  say(visit.input === "phone" ? why + PHONE_ADVICE : "");
  goTo("ready");
  if (visit.cues) showCues(visit.cues.sections, chosenSection().at);
  if (visit.input === "microphone") openMicrophone();
}

/** Resolves to whether it is open. If it is refused, the phone's recorder takes its place. */
function openMicrophone() {
  const opened = visit;
  if (opened.studio.isListening && !opened.asking) return Promise.resolve(true);
  const refused = ({ name }) => {
    if (visit !== opened) return false;
    warn(
      name === "NotAllowedError"
        ? "The microphone was refused. To use it, allow it in the browser’s settings for this page, and open the recorder again."
        : "No microphone could be opened. Plug one in, or close the app that has it, and open the recorder again.",
    );
    opened.input = "phone";
    if (step === "ready" || step === "starting") getReady();
    return false;
  };
  opened.asking ??= opened.studio
    .listen()
    .then(() => true, refused)
    .finally(() => {
      opened.asking = null;
    });
  return opened.asking;
}

/** Wait for what a run needs. Resolves to false if any of it failed, or Stop came first. */
async function prepare(...needs) {
  const attempt = {};
  const opened = Object.assign(visit, { attempt });
  warn("");
  say("The band is getting ready…");
  goTo("starting");
  const all = Promise.all([makeRoom(Studio), opened.studio.wake(), ...needs]);
  const results = await all.catch((error) => [explain(error), false]);
  if (visit !== opened || opened.attempt !== attempt || step !== "starting") return false;
  say("");
  if (results.includes(false)) getReady();
  return !results.includes(false);
}

function begin(started) {
  run = { ...started, timer: setInterval(started.look, LOOK_MS) };
  sounding(Studio, Studio, stop);
}

function stop() {
  const ended = run;
  run = null;
  clearInterval(ended?.timer);
  visit?.studio.hush();
  silent(Studio);
  if (step === "closed") return;
  if (ended) ended.end();
  else if (step === "starting") getReady();
}

/**
 * Count in, and play the backing from the chosen section. A later one gets the bar before it too,
 * for its pickup and its key. Returns the clock's time for the song's start and the backing's.
 */
function countIn() {
  const { studio, cues, backing } = visit;
  const section = chosenSection();
  const bar = cues.beat * cues.beats;
  const clicks = cues.beats * Math.ceil(SHORTEST_COUNT_IN / bar);
  const isFirst = section === cues.sections[0];
  const entersAt = isFirst ? section.at % bar : Math.max(0, section.at - bar);
  const entry = studio.now + LEAD + clicks * cues.beat;
  const origin = entry - entersAt;
  for (let left = clicks; left > 0; left--) {
    studio.click(entry - left * cues.beat, left % cues.beats === 0);
  }
  const from = isFirst ? studio.now + LEAD : entry;
  if (backing) studio.play(backing, origin, from);
  const look = () => {
    const seconds = studio.now - origin;
    const left = Math.ceil((section.at - seconds) / cues.beat);
    const mark = step === "recording" ? "● " : "";
    part("time").textContent = left > 0 ? `In ${left}` : mark + clock(Math.max(0, seconds));
    showCues(cues.sections, Math.max(seconds, section.at));
    if (backing && seconds > backing.duration + RING_OUT) stop();
  };
  return { origin, from, look };
}

async function record() {
  if (!(await prepare(openMicrophone(), fetchBacking()))) return;
  const { studio, target, cues } = visit;
  const { origin, from, look } = countIn();
  const { delay, isMeasured } = knownDelay(studio);
  let played = null;
  const hear = async ({ frame, samples }) => {
    const at = frame / studio.rate;
    if (at < from) return;
    const known = { target, song: cues.facts, name: "Vocal.wav", rate: studio.rate, isMeasured };
    played ??= new Take({ ...known, delay, near: at - origin - delay, start: at - origin - delay });
    await played.add(samples);
    if (played.isUnstored && step === "recording") warn(UNSTORED);
  };
  begin({ look, hear, end: () => (played ? review(played) : getReady()) });
  goTo("recording");
}

async function playForThePhone() {
  if (!(await prepare(fetchBacking()))) return;
  begin({ look: countIn().look, end: getReady });
  goTo("playing");
}

async function testDelay() {
  if (!(await prepare(openMicrophone()))) return;
  const { studio } = visit;
  const [start, pieces] = [studio.now + 2, []];
  const isOver = () => studio.now > start + TEST_SECONDS;
  const end = () => {
    const delay = delayIn(pieces, studio.rate, start);
    getReady();
    if (!isOver()) return;
    if (delay === null) return warn("No steady beat was heard. Go closer, and test again.");
    rememberDelay("tested", delay);
    say(`The delay is ${Math.round(1000 * delay)} ms. This browser will remember it.`);
  };
  playClicks(studio, start);
  begin({ look: () => isOver() && stop(), hear: (piece) => pieces.push(piece), end });
  say("Hold a headphone against the microphone, or wear them and clap on every click.");
  goTo("testing");
}

async function bring(input) {
  const [file] = input.files;
  if (!file) return;
  const opened = visit;
  const bytes = await file.arrayBuffer();
  input.value = "";
  const name = input === part("phone") ? file.name.replace(/^.*(?=\.)/, "Vocal") : file.name;
  const brought = new Take({ target: opened.target, song: opened.cues?.facts, name, start: 0 });
  await brought.add(bytes);
  if (visit !== opened) return;
  stop();
  review(brought);
}

async function review(played) {
  take = played;
  if (played.isUnstored) warn(UNSTORED);
  const placed = place(played).catch(explain);
  revert(part("start"));
  goTo("review");
  const waiting = await waitingTakes(played.facts.target);
  const when = { weekday: "short", hour: "numeric", minute: "2-digit", second: "2-digit" };
  const option = ({ facts: { id } }) =>
    h(
      "option",
      { value: id, selected: id === played.facts.id },
      new Date(id).toLocaleString([], when),
    );
  part("takes").replaceChildren(...waiting.map(option));
  part("choice").hidden = waiting.length < 2;
  await placed;
}

/**
 * Ask the server where the backing puts a take. A nudge that was made meanwhile stays on top, and
 * a start that was typed meanwhile stands.
 */
function place(played) {
  const { base, fields } = visit;
  const ask = async () => {
    await fetchBacking().catch(() => {});
    if (played.facts.how || visit?.cues?.has_backing === false) return;
    const { near, delay } = played.facts;
    const found = await put(`${base}/place`, played.file(ENOUGH_TO_PLACE), { ...fields, near });
    const how = found.is_found ? "found" : found.rivals.length ? "doubtful" : "unheard";
    const start = played.facts.start + found.start - (near ?? 0);
    if (played.facts.how !== "typed") played.change({ how, start });
    if (found.is_found && near !== undefined) rememberDelay("heard", delay + near - found.start);
  };
  played.placing ??= ask()
    .catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      if (error.status !== 400) throw stillHere(error);
      warn(error.message); // such as a backing that cannot be mixed, which must not bar Keep
    })
    .finally(() => {
      played.placing = null;
      if (take === played) showPlace();
    });
  if (take === played) showPlace();
  return played.placing;
}

function stillHere({ status, message }) {
  const why = status ? message : "The take did not reach the server.";
  const wayOut = status === 400 ? "" : ", so try Keep again"; // a refusal names its own
  return new Refusal(status, { error: `${why} It is still on this device${wayOut}.` });
}

function showPlace() {
  showStored(part("start"), take.facts.start.toFixed(3));
  say(take.placing && !take.facts.how ? "Finding its place…" : sayingStart(take.facts));
}

function moveAsTyped(field) {
  if (!field.value) revert(field);
  else if (checkStart(field)) move(readStart(field.value), "typed");
}

function move(start, how = take.facts.how) {
  take.change({ start, how });
  showPlace();
  revert(part("start"));
  if (run) listen(run.position());
}

/** Play the take over the backing, from a second of the song or else from the take's start. */
async function listen(position) {
  const [played, opened] = [take, visit];
  const { studio } = opened;
  studio.wake();
  try {
    played.buffer ??= await studio.decode(await played.file().arrayBuffer());
  } catch {
    return warn("This browser cannot play that file. If it is a recording, you can still keep it.");
  }
  if (take !== played) return;
  await fetchBacking().catch(explain);
  if (!(await makeRoom(Studio)) || take !== played) return;
  stop();
  const { buffer, facts } = played;
  const from = studio.now + LEAD / 4;
  const origin = from - (position ?? Math.max(0, facts.start));
  played.peak ??= peakOf(buffer.getChannelData(0));
  studio.play(buffer, origin + facts.start, from, 0.6 / Math.max(played.peak, 0.02));
  if (opened.backing) studio.play(opened.backing, origin, from, 0.45);
  begin({
    position: () => studio.now - origin,
    look: () => studio.now > origin + facts.start + buffer.duration && stop(),
    end: () => part("listen").setAttribute("aria-pressed", false),
  });
  part("listen").setAttribute("aria-pressed", true);
}

async function keep() {
  const [played, opened] = [take, visit];
  if (played.isBeingKept || !checkStart(part("start"))) return;
  stop();
  warn("");
  played.isBeingKept = true;
  part("keep").setAttribute("aria-busy", true);
  try {
    await place(played);
    const { start, song = opened.cues?.facts } = played.facts;
    const fields = { ...opened.fields, start: start.toFixed(3), facts: song };
    const sent = put(`${opened.base}/record`, played.file(), {
      ...fields,
      revision: state.revision,
    });
    const answer = await sent.catch((error) => Promise.reject(stillHere(error)));
    await played.forget();
    if (take === played) {
      step = "kept";
      dialog.close();
    }
    tell(answer);
  } catch (error) {
    if (take === played || !(error instanceof Refusal)) explain(error);
    else toast(error.message, "error");
  } finally {
    played.isBeingKept = false;
    part("keep").removeAttribute("aria-busy");
  }
  await refresh();
}

function goAgain() {
  const [played, { target }] = [take, visit];
  if (played.isBeingKept) return;
  stop();
  warn("");
  played.forget();
  getReady();
  const onclick = async () => {
    await played.restore();
    if (visit?.target === target && step === "ready") review(played);
    else if (!visit) offerWaitingTakes();
  };
  toast({ text: "That take is thrown away.", button: "Undo", onclick });
}

async function offerWaitingTakes() {
  const buttons = () => [...document.querySelectorAll("[data-record]")];
  for (const target of new Set(buttons().map(targetOf))) {
    const isWaiting = (await waitingTakes(target)).length > 0;
    const [stray] = isWaiting ? [] : await straysFor(target);
    if (!isWaiting && !stray) continue;
    const button = buttons().find((each) => targetOf(each) === target);
    const { card } = JSON.parse(button.dataset.fields ?? "{}");
    const whose = [card, stray && `“${formerName(stray)}”`].filter(Boolean).join(" of ");
    const text = `A take${whose && ` for ${whose}`} is waiting on this device.`;
    const onclick = () => open(button, stray?.target);
    toast({ text, button: stray ? "Open it here" : "Open it", onclick }, "notice");
  }
}

function saveAsFile() {
  const file = take.file();
  h("a", { href: URL.createObjectURL(file), download: file.name }).click();
}

on("click", "[data-record]", (button) => open(button));
on("click", "#recorder-record", record);
on("click", "#recorder-play", playForThePhone);
on("click", "#recorder-test", testDelay);
on("click", "#recorder-stop", stop);
on("click", "#recorder-listen", () => (run ? stop() : listen()));
on("click", "#recorder-again", goAgain);
on("click", "#recorder-keep", keep);
on("click", "#recorder-download", saveAsFile);
on("click", "#recorder [data-nudge]", ({ dataset }) =>
  move(take.facts.start + Number(dataset.nudge)),
);
on("change", "#recorder-start", moveAsTyped);
on("change", "#recorder-from", () => showCues(visit.cues.sections, chosenSection().at));
on("change", "#recorder [type=file]", bring);
on("change", "#recorder-takes", async ({ value }) => {
  stop();
  const waiting = await waitingTakes(take.facts.target);
  const chosen = waiting.find(({ facts }) => facts.id === Number(value));
  if (chosen) review(chosen);
});
dialog.addEventListener("close", closed);
offerWaitingTakes();

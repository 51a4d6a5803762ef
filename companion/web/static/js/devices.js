// Where the sound goes: the switch between this computer and this browser, and the MIDI set-up.

import { get } from "./api.js";
import { act } from "./page.js";
import { h, icon, toast } from "./ui.js";

const KEY = "companion-devices";
const CHANNELS = Array.from({ length: 16 }, (_, index) => [index + 1, `Channel ${index + 1}`]);
const PLACES = { computer: "This computer", browser: "This browser" };

const chosen = { where: null, routes: {}, input: "", follow: "", clock: false, ...stored() };
let found = null;
let partsNow = () => [];

/** Sends "change" when the sound is to go somewhere else. */
export const setup = Object.assign(new EventTarget(), {
  /** "computer" or "browser". Unless chosen, it is the computer if that can make a sound. */
  where: () => chosen.where ?? (found?.usual ? "computer" : "browser"),

  /** Whether a MIDI input or a clock to follow is chosen. */
  has: (name) => Boolean(chosen[name]),

  /** The fields that start the computer's band. `parts` are the names of this song's. */
  fields(parts = []) {
    const routes = ["", ...parts]
      .map((part) => ({ part, ...chosen.routes[part] }))
      .filter((route) => route.output);
    return { routes, input: chosen.input, follow: chosen.follow, clock: chosen.clock };
  },

  /** Settles once it is known where the sound goes unless told. */
  ready: Promise.resolve(),
});

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

function choose(changes) {
  Object.assign(chosen, changes);
  localStorage.setItem(KEY, JSON.stringify(chosen));
  if ("where" in changes) setup.dispatchEvent(new Event("change"));
}

async function lookAround() {
  const before = setup.where();
  try {
    found = await get("/computer/devices");
  } catch (error) {
    toast(error.message, "error");
  }
  if (setup.where() !== before) setup.dispatchEvent(new Event("change"));
}

/** Say that the band plays without an instrument that was chosen, and offer the set-up. */
export function tellOfUnplugged(text) {
  toast({ text, button: "Choose another", onclick: () => showSetup(partsNow()) }, "notice");
}

/** Make the switch, with its button for the set-up. Only the owner's pages may have one. */
export function outputSwitch(parts = () => []) {
  partsNow = parts;
  const buttons = Object.entries(PLACES).map(([where, label]) =>
    h("button", { type: "button", "data-where": where, onclick: () => choose({ where }) }, label),
  );
  const mark = () => {
    for (const button of buttons) {
      button.setAttribute("aria-pressed", button.dataset.where === setup.where());
    }
  };
  setup.addEventListener("change", mark);
  mark();
  if (!chosen.where) setup.ready = lookAround();
  const label = "MIDI outputs and inputs";
  const opener = { class: "quiet round", "aria-label": label, title: label };
  return h(
    "div",
    { class: "row output-switch" },
    h("div", { class: "tabs", role: "group", "aria-label": "Where the sound goes" }, buttons),
    h("button", { ...opener, onclick: () => showSetup(parts()) }, icon("sliders")),
  );
}

/** Open the set-up, with a row for each of these parts. `closed` is called when it is shut. */
export async function showSetup(parts, closed) {
  const body = h("div", { class: "stack" }, h("p", { class: "muted" }, "Looking for instruments…"));
  const close = { class: "quiet round", "aria-label": "Close", onclick: () => dialog.close() };
  const dialog = h(
    "dialog",
    { class: "devices", "aria-label": "MIDI outputs and inputs", onclose: () => dialog.remove() },
    h(
      "header",
      { class: "row spread" },
      h("h2", {}, "This computer's instruments"),
      h("button", close, icon("close")),
    ),
    body,
  );
  async function fill() {
    await lookAround();
    if (found) body.replaceChildren(...form(parts), foot(fill, dialog));
  }
  if (closed) dialog.addEventListener("close", closed);
  document.body.append(dialog);
  dialog.showModal();
  await fill();
}

function form(parts) {
  const inputs = found.inputs.map((name) => [name, name]);
  const input = (label, name, none) =>
    field(
      label,
      select(label, [["", none], ...inputs], chosen[name], (value) => choose({ [name]: value })),
    );
  const clock = h("input", {
    type: "checkbox",
    checked: chosen.clock,
    onchange: () => choose({ clock: clock.checked }),
  });
  const usual = found.usual ? `As usual: ${found.usual}` : "Nowhere: no audio device";
  const apart = h(
    "details",
    { open: parts.some((part) => chosen.routes[part]?.output) },
    h("summary", {}, "Send a part to an instrument of its own"),
    h(
      "div",
      { class: "stack" },
      parts.map((part) => route(part, part, "With the band")),
    ),
  );
  return [
    route("", "The band plays on", usual),
    parts.length > 0 && apart,
    input("You play on", "input", "No MIDI instrument"),
    input("Follow the clock of", "follow", "Nothing: the band keeps its own time"),
    h("label", { class: "row" }, clock, "Send MIDI clock, for a DAW or drum machine to follow"),
    found.advice && h("p", { class: "muted" }, found.advice),
  ].filter(Boolean);
}

function route(part, label, none) {
  const outputs = [
    ["", none],
    found.has_audio && found.sampled && ["sampled", found.sampled],
    found.has_audio && ["synth", "The built-in synth"],
    ...found.outputs.map((name) => [`port:${name}`, name]),
    found.can_be_virtual && ["virtual", "A new port, for a DAW to listen to"],
  ].filter(Boolean);
  const now = { output: "", channel: "", latency: "", ...chosen.routes[part] };
  const set = (name) => (value) => {
    now[name] = value;
    choose({ routes: { ...chosen.routes, [part]: now } });
    show();
  };
  const test = () => act("/computer/test", { port: now.output.slice(5), channel: now.channel });
  const latency = h("input", {
    type: "number",
    min: 0,
    max: 1000,
    placeholder: "0",
    value: now.latency,
    "aria-label": `${label}: milliseconds late`,
    onchange: () => set("latency")(latency.value),
  });
  const tester = h("button", { class: "small", onclick: test }, icon("speaker"), "Test");
  const more = h(
    "div",
    { class: "row" },
    select(`${label}: channel`, [["", "All channels"], ...CHANNELS], now.channel, set("channel")),
    h("label", { class: "row late" }, latency, "ms late"),
    tester,
  );
  function show() {
    more.hidden = !now.output;
    tester.hidden = !now.output.startsWith("port:");
  }
  show();
  const output = select(label, outputs, now.output, set("output"));
  return h("div", { class: "route" }, field(label, output), more);
}

function foot(fill, dialog) {
  function use() {
    choose({ where: "computer" });
    dialog.close();
  }
  return h(
    "div",
    { class: "row end" },
    h("button", { onclick: fill }, "Look again"),
    h("button", { class: "primary", onclick: use }, "Use this computer"),
  );
}

function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/** A choice from another day stays in the list, marked, so that it is never changed unseen. */
function select(label, options, value, take) {
  const isListed = options.some(([each]) => String(each) === value);
  const all = isListed
    ? options
    : [...options, [value, `${value.replace(/^port:/, "")} (not here)`]];
  const control = h(
    "select",
    { "aria-label": label, onchange: () => take(control.value) },
    all.map(([each, text]) => h("option", { value: each, selected: String(each) === value }, text)),
  );
  return control;
}

// The drum lane as a step grid: a row for each drum, and a step to tap for each place in the beat.

import { state } from "../page.js";
import { player } from "../player.js";
import { h, on } from "../ui.js";
import { followBand, lane, onLane, played } from "./lanes.js";
import { byId, edit, inTurn, origin, redraw, secondsAt, section } from "./section.js";
import { audition, onPlayhead } from "./transport.js";

const REST = ".";
const STROKES = { X: "accent", x: "hit", o: "soft", [REST]: "silent" };
const NAMES = { hat: "Hi-hat", "open-hat": "Open hi-hat", "pedal-hat": "Hi-hat pedal" };

const added = new Set(); // drums that have a row before they have a stroke
const waiting = new Map(); // strokes that are on their way, by section, drum and step
let focused = "kick 0"; // the grid is one stop for the Tab key

const named = (drum) => NAMES[drum] ?? drum[0].toUpperCase() + drum.slice(1).replace("-", " ");
const round = ({ rounds, bars_a_round: bars, bar }) => rounds * bars * bar;

function draw() {
  if (lane !== "drums" || !played) return byId("steps").replaceChildren();
  const { rows } = played.drums;
  const isShown = (row) => row.is_shown || added.has(row.drum);
  byId("steps").style.setProperty("--quarters", round(played.drums));
  redraw(byId("steps"), rows.filter(isShown).map(row));
  if (!byId("steps").querySelector('[tabindex="0"]'))
    byId("steps").querySelector(".step").tabIndex = 0;
  const others = rows.filter((each) => !isShown(each));
  byId("add-drum").replaceChildren(
    new Option("Add a drum", ""),
    ...others.map(({ drum }) => new Option(named(drum), drum)),
  );
}

function row({ drum, steps }) {
  const buttons = steps.map((step, index) => stepButton(drum, index, step));
  return h(
    "div",
    { class: "lane" },
    h("span", { class: "name" }, named(drum)),
    h("div", {}, buttons),
  );
}

function stepButton(drum, index, [start, length, stored]) {
  const { bar } = played.drums;
  const [key, whole] = [`${drum} ${index}`, round(played.drums)];
  const stroke = waiting.get(`${section().id} ${key}`) ?? stored;
  const beat = (start % bar) / state.pulse;
  const where = `bar ${Math.floor(start / bar) + 1}, beat ${Number((beat + 1).toFixed(2))}`;
  return h("button", {
    class: `step ${STROKES[stroke]}${beat % 1 ? "" : beat ? " on-beat" : " on-bar"}`,
    style: `left: ${(100 * start) / whole}%; width: ${(100 * length) / whole}%`,
    tabindex: key === focused ? 0 : -1,
    "data-key": key,
    "aria-pressed": String(stroke !== REST),
    "aria-label": `${named(drum)}, ${where}`,
    "aria-description": STROKES[stroke],
    onclick: () => strike(drum, index, start, stroke),
  });
}

/** A tap puts down the chosen kind of stroke, or else takes away the one that is there. */
function strike(drum, step, start, was) {
  const chosen = byId("stroke").value;
  const isRemoved = was === chosen || (chosen === "x" && was !== REST);
  const [{ id }, stroke] = [section(), isRemoved ? REST : chosen];
  const bar = start - (start % played.drums.bar);
  const heard = [bar, bar + played.drums.bar].map((at) => secondsAt(origin() + at));
  const key = `${id} ${drum} ${step}`;
  waiting.set(key, stroke);
  focused = `${drum} ${step}`;
  player.wake();
  draw();
  inTurn(async () => {
    const answer = await edit("set_drum_step", { section: id, drum, step, stroke });
    await followBand();
    if (waiting.get(key) === stroke) waiting.delete(key);
    draw();
    if (answer && !waiting.size) audition(...heard);
  });
}

on("change", "#add-drum", ({ value }) => {
  added.add(value);
  draw();
});
on("keydown", ".step", (step, event) => {
  const [steps, row] = [[...step.parentElement.children], step.closest(".lane")];
  const below = (other) => {
    const others = [...(other?.querySelectorAll(".step") ?? [])];
    return others.findLast((each) => each.offsetLeft <= step.offsetLeft);
  };
  const next = {
    ArrowLeft: steps[steps.indexOf(step) - 1],
    ArrowRight: steps[steps.indexOf(step) + 1],
    ArrowUp: below(row.previousElementSibling),
    ArrowDown: below(row.nextElementSibling),
  }[event.key];
  if (!next) return;
  event.preventDefault();
  [step.tabIndex, next.tabIndex, focused] = [-1, 0, next.dataset.key];
  next.focus();
});

onPlayhead((quarters) => {
  const [cursor, steps] = [byId("beat-cursor"), byId("steps").querySelector(".lane > div")];
  cursor.hidden = quarters === null || !steps || quarters < origin();
  if (cursor.hidden) return;
  const share = ((quarters - origin()) / round(played.drums)) % 1;
  cursor.style.left = `${steps.offsetLeft + share * steps.offsetWidth}px`;
});

onLane(draw);

// Which lane is being written, the melody, the bass or the drums, and what the band plays there.

import { get } from "../api.js";
import { revert } from "../forms.js";
import { state } from "../page.js";
import { on } from "../ui.js";
import { byId, edit, hasOthers, inTurn, onSection, place, section, signed } from "./section.js";
import { hearSection } from "./transport.js";

const RIFF_BARS = [1, 2, 4, 8];

export let lane = "melody";

/** What the band plays in the section in view. Null until that is known. */
export let played = null;

const drawers = [];
let playedIn;
let asked = new Map();
let revision;

/** Call `draw` now, and whenever the section, the lane or what the band plays changes. */
export function onLane(draw) {
  drawers.push(draw);
  draw();
}

/** Resolves to what the band plays in the section at a place, or to null if there is no answer. */
export function bandAt(at) {
  if (revision !== state.revision) [revision, asked] = [state.revision, new Map()];
  if (!asked.has(at)) {
    const coming = get("band", { place: at }).catch(() => {
      asked.delete(at);
      return null;
    });
    asked.set(at, coming);
  }
  return asked.get(at);
}

export function chooseLane(wanted) {
  if (wanted === lane) return;
  lane = wanted;
  draw();
}

function draw() {
  const page = document.querySelector(".page");
  page.dataset.writing = lane;
  for (const tab of page.querySelectorAll(".tabs [data-lane]")) {
    tab.setAttribute("aria-pressed", tab.dataset.lane === lane);
  }
  const { sounds_in: key } = section();
  byId("sounds-in").hidden = !key;
  byId("sounds-in").textContent = `Written in ${signed(state.key)}, sounds in ${signed(key)}`;
  drawTools(played?.[lane]);
  for (const drawer of drawers) drawer();
}

function drawTools(line) {
  byId("line-tools").hidden = !line;
  if (!line) return;
  byId("line-owner").textContent = line.typed ? "Yours" : "The band’s, until you change it";
  byId("line-back").hidden = !line.typed;
  byId("line-share").hidden = !line.typed || !hasOthers();
  byId("line-share").textContent = `Use in every ${section().kind}`;
  const options = lengths(line).map(([value, bars]) => {
    const isNow = value === (line.rounds ?? line.bars);
    const words = bars === 1 ? "Repeats every bar" : `Repeats every ${bars} bars`;
    return new Option(bars === section().bars ? `All ${bars} bars` : words, value, isNow, isNow);
  });
  const select = byId("line-bars");
  const isSame = options.map((option) => option.outerHTML).join("") === select.innerHTML;
  if (!isSame) select.replaceChildren(...options);
}

/** The lengths that a line may have: each as its edit takes it, and in bars. */
function lengths(line) {
  if (lane === "drums") return [1, 2].map((rounds) => [rounds, rounds * line.bars_a_round]);
  const { bars } = section();
  const all = new Set([...RIFF_BARS.filter((count) => count < bars), bars, line.bars]);
  return [...all].sort((a, b) => a - b).map((count) => [count, count]);
}

/** Resolves once the lanes show the song as it is now. */
export async function followBand() {
  if (document.querySelector(".page").hidden) return;
  const coming = bandAt(place);
  const answer = await coming;
  if (!answer || answer === played || coming !== asked.get(place)) return;
  played = answer;
  draw();
}

async function changeLine(name, fields) {
  const answer = await inTurn(() => edit(name, fields));
  if (answer) hearSection();
  return answer;
}

on("click", "[data-lane]", ({ dataset }) => chooseLane(dataset.lane));
on("click", "#line-back", () =>
  changeLine("set_direction", { section: section().id, name: lane, value: "" }),
);
on("click", "#line-share", () => {
  const [at, name, { kind }] = [place, lane, section()];
  inTurn(async () => {
    const value = (await bandAt(at))?.[name].typed;
    if (value) await edit("set_direction", { section: kind, name, value });
  });
});
on("change", "#line-bars", async (select) => {
  const name = lane === "bass" ? "set_riff_bars" : "set_beat_bars";
  if (!(await changeLine(name, { section: section().id, bars: select.value }))) revert(select);
});

onSection(() => {
  if (playedIn !== place) played = null;
  playedIn = place;
  draw();
  followBand();
});

// For a moment after the page changes under a finger, what newly appeared there takes no tap.

const MOMENT_MS = 500;
const FINGER = 48; // pixels between the two taps of a double tap, at most
const CONTROLS = "button, a[href], input, select, textarea, label, summary, [role=button]";
const REPEATING = "[data-repeat], textarea, select, input:not([type=checkbox], [type=radio])";

/** The page as it was before each recent change: `{ until, controls }`, and a tap's `x` and `y`. */
let changes = [];
let lastTap = null;
let press = null;

/** What a control says and does, which outlasts its element being drawn again. */
function meaning(control) {
  const { unsaved, ...data } = control.dataset;
  const text = control.matches("label, select, textarea") ? "" : control.textContent;
  return JSON.stringify([control.tagName, control.id, control.getAttribute("href"), data, text]);
}

function controlsInView() {
  const top = document.getElementById("messages").closest("dialog") ?? document; // see ui.js
  const controls = [...top.querySelectorAll(CONTROLS)].filter((each) => !each.disabled);
  return controls.map((each) => ({ meaning: meaning(each), box: each.getBoundingClientRect() }));
}

function remember(change) {
  changes = [...changes.filter(({ until }) => until > Date.now()), change];
}

/** Call just before changing the page in a way that no tap of this moment asked for. */
export function aboutToChange() {
  remember({ until: Date.now() + MOMENT_MS, controls: controlsInView() });
}

/** The control that was just tapped takes no other tap until a moment after `answered`. */
export function holdLastTap(answered) {
  const tap = lastTap;
  if (!tap || tap.until < Date.now()) return;
  tap.waiting++;
  const release = () => {
    tap.waiting--;
    tap.heldUntil = Date.now() + MOMENT_MS;
  };
  answered.then(release, release);
}

/** Whether a finger that comes down now cannot have meant what is under it. */
export function isTooSoon({ target, clientX: x, clientY: y }) {
  if (target.closest(REPEATING) && !target.closest(CONTROLS)) return false;
  const control = target.closest(CONTROLS);
  const isNear = (tap, reach) => Math.hypot(tap.x - x, tap.y - y) <= reach;
  const recent = changes.filter(({ until }) => until > Date.now());
  if (!control) return recent.some((change) => isNear(change, FINGER / 3));
  const means = meaning(control);
  const isTappedAgain = lastTap?.control === control || lastTap?.meaning === means;
  if (isTappedAgain && isNear(lastTap, FINGER)) {
    if (control.closest(REPEATING)) return false;
    if (lastTap.waiting || lastTap.heldUntil > Date.now()) return true;
  }
  const wasHere = ({ meaning, box }) =>
    meaning === means && box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  const isNew = (change) =>
    (change.x === undefined || isNear(change, FINGER)) && !change.controls.some(wasHere);
  return recent.some(isNew);
}

function pressed(event) {
  const control = event.target.closest(CONTROLS);
  const [x, y] = [event.clientX, event.clientY];
  press = { x, y, control, meaning: control && meaning(control), isTooSoon: isTooSoon(event) };
  press.value = control?.value;
}

/** A slider moves as the finger comes down, before there is any click to stop. */
function slid(event) {
  const { target } = event;
  if (!press?.isTooSoon || target !== press.control || target.type !== "range") return;
  target.value = press.value;
  event.stopImmediatePropagation();
}

function clicked(event) {
  const tap = press;
  press = null; // so a key's click passes, and the one that a label hands to its field
  if (!tap || !event.isTrusted) return;
  const isOutdated = tap.control?.dataset.act && meaning(tap.control) !== tap.meaning;
  if (tap.isTooSoon || isOutdated) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return;
  }
  const until = Date.now() + MOMENT_MS;
  lastTap = { ...tap, until, heldUntil: until, waiting: 0 };
  remember({ x: tap.x, y: tap.y, until, controls: controlsInView() });
  sessionStorage.setItem("tap", JSON.stringify({ x: tap.x, y: tap.y, until }));
}

function keyed(event) {
  press = null;
  const isHeldDown = event.repeat && event.key === "Enter";
  if (isHeldDown && !event.target.closest(REPEATING)) event.preventDefault();
}

document.addEventListener("pointerdown", pressed, { capture: true });
addEventListener("click", clicked, { capture: true });
for (const type of ["input", "change"]) addEventListener(type, slid, { capture: true });
addEventListener("keydown", keyed, { capture: true });

// The tap that opened this page may have a twin.
remember({ ...JSON.parse(sessionStorage.getItem("tap")), controls: [] });

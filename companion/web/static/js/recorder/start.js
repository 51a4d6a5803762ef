// The second of the song at which a take starts: reading it as it is typed, and saying it.

import { clock } from "../player.js";

const TIME = /^([-+]?)(?:(\d{1,2}):(?=[0-5]?\d(?!\d)))?(\d{1,4}(?:\.\d*)?|\.\d+)s?$/;

/** Read a time such as 1.5, 1,5 or -0:01.25, as seconds. Null if it is no time. */
export function readStart(typed) {
  const found = TIME.exec(typed.replace(/\s/g, "").replace(",", ".").replace("−", "-"));
  if (!found) return null;
  const [, sign, minutes = 0, seconds] = found;
  const length = 60 * minutes + Number(seconds);
  return sign === "-" ? -length : length;
}

/** Whether a field holds a time. If not, the browser points at it and says what to type. */
export function checkStart(field) {
  const isTime = readStart(field.value) !== null;
  field.setCustomValidity(isTime ? "" : "Type a time, such as 1.5, -0.2 or 1:05.");
  return field.reportValidity();
}

/** Say where a take with these facts starts, and how that is known. */
export function sayingStart(facts) {
  return `It starts ${when(facts.start)}, ${why(facts)}. Listen, and move it if it is out of time.`;
}

function when(start) {
  const seconds = Number(start.toFixed(3));
  if (seconds < 0) return `${-seconds} s before the song`;
  const [, fraction] = String(seconds).split(".");
  return `at ${clock(seconds)}${fraction ? `.${fraction}` : ""}`;
}

function why({ how, near, isMeasured }) {
  if (how === "typed") return "where you put it";
  if (how === "found") return "by the backing that is heard in it";
  if (how === "doubtful") return "since its backing fits several places equally well";
  if (isMeasured) return "by the delay that was measured here";
  if (near !== undefined) return "by a guess at this device’s delay, which a test would measure";
  return "since no backing was heard in it";
}

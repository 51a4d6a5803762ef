// How long sound takes from this browser to the ears, and back through the microphone.
//
// The backing that bleeds into a take shows it. On headphones none does, so it is remembered.

import { peakOf } from "./studio.js";

const CLICKS = 12;
const COUNTED = 8; // the first few are for finding the beat
const GAP = 0.75; // seconds between clicks
const EARLY = 0.1; // a clap may come so long before its click
const TOGETHER = 0.04; // claps that are no further apart agree
const FAINTEST = 300; // of 32767

export const TEST_SECONDS = (CLICKS + 1) * GAP;

/** The delay in seconds, and whether it was measured or is only the browser's word. */
export function knownDelay(studio) {
  const measured = localStorage.getItem("tested delay") ?? localStorage.getItem("heard delay");
  return { delay: Number(measured ?? studio.reportedDelay), isMeasured: measured !== null };
}

/** `how` is "tested" or "heard". A test outranks a take, which was made without the headphones. */
export function rememberDelay(how, seconds) {
  try {
    localStorage.setItem(`${how} delay`, seconds);
  } catch {} // a full disk must not get in the way of the take
}

/** Play the test's clicks from `start` on the studio's clock. */
export function playClicks(studio, start) {
  for (let click = 0; click < CLICKS; click++) studio.click(start + click * GAP, click % 4 === 0);
}

/** Find the delay in the pieces that were heard meanwhile. Null if too few of the beats agree. */
export function delayIn(pieces, rate, start) {
  const heard = new Int16Array(TEST_SECONDS * rate);
  for (const { frame, samples } of pieces) {
    const at = frame - Math.round(start * rate);
    if (at >= 0 && at + samples.length <= heard.length) heard.set(samples, at);
  }
  const delays = [];
  for (let click = CLICKS - COUNTED; click < CLICKS; click++) {
    const first = Math.round((click * GAP - EARLY) * rate);
    const beat = heard.subarray(first, first + GAP * rate);
    const peak = peakOf(beat);
    const usual = beat.reduce((sum, sample) => sum + Math.abs(sample), 0) / beat.length;
    if (peak < Math.max(FAINTEST, 8 * usual)) continue;
    delays.push(beat.findIndex((sample) => Math.abs(sample) > peak / 2) / rate - EARLY);
  }
  const middle = delays.sort((a, b) => a - b)[Math.floor(delays.length / 2)];
  const agreeing = delays.filter((delay) => Math.abs(delay - middle) <= TOGETHER);
  return agreeing.length >= 0.75 * COUNTED ? middle : null;
}

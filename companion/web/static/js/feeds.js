// Following a value that changes on the server.
//
// A browser has six connections for all its windows, so only the window that was used last keeps
// an event stream open, for its newest feed. The others ask again and again, as does a page whose
// events are held back on the way.

import { get, Refusal, url } from "./api.js";
import { toast } from "./ui.js";

const SILENCE_MS = 6000; // the server sends a beat every two seconds
const RETRY_MS = 1000;
const LOOK_MS = 700;
const LATE_MS = 1500;
const HELD_BACK = "This connection holds live updates back, so changes may show a second late.";

const windows = new BroadcastChannel("streams");
const feeds = [];
let claimedAt = 0; // 0 while another window has the stream

/** Call `take` with each value of a feed, and `lose` while there is none. It rests when hidden. */
export function follow(action, take, lose = () => {}, lookMs = LOOK_MS) {
  let stopper = new AbortController();
  let last;

  function took(value) {
    if (JSON.stringify(value) === last) return;
    last = JSON.stringify(value);
    take(value);
  }

  /** Ask until the stream has shown that it gets through. */
  async function look(signal, stream) {
    while (!signal.aborted) {
      try {
        if (!stream.isHeard) {
          const value = await get(action, { once: true });
          if (!signal.aborted && !stream.isHeard) took(value);
        }
        await pause(stream.isHeard ? RETRY_MS : lookMs);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (signal.aborted) return;
        last = undefined;
        lose();
        await pause(RETRY_MS);
      }
    }
  }

  /** An event's id is when it was sent, in milliseconds from the stream's start. */
  function listen(signal, stream) {
    const source = new EventSource(url(action));
    const openedAt = performance.now();
    let timer;
    const broke = () => {
      source.close();
      last = undefined; // so that the page learns when the server is back
      stream.isHeard = false;
      wait(RETRY_MS, () => listen(signal, stream));
    };
    const wait = (milliseconds, then) => {
      clearTimeout(timer);
      timer = setTimeout(() => signal.aborted || then(), milliseconds);
    };
    const heard = (event) => {
      const lateMs = performance.now() - openedAt - Number(event.lastEventId);
      stream.isHeard = lateMs < LATE_MS;
      wait(SILENCE_MS, broke);
      if (stream.isHeard && event.type === "message") took(JSON.parse(event.data));
    };
    source.addEventListener("message", heard);
    source.addEventListener("beat", heard);
    source.addEventListener("error", broke);
    signal.addEventListener("abort", () => source.close());
    wait(SILENCE_MS, () => {
      if (last !== undefined) hintOnce(); // asking works, and yet no event has come
      broke();
    });
  }

  function restart() {
    stopper.abort();
    stopper = new AbortController();
    if (document.hidden) return;
    const stream = { isHeard: false };
    if (claimedAt && restart === feeds.at(-1)) listen(stopper.signal, stream);
    look(stopper.signal, stream);
  }

  feeds.push(restart);
  for (const each of feeds) each();
}

function hintOnce() {
  if (sessionStorage.getItem("held back")) return;
  sessionStorage.setItem("held back", "told");
  toast(HELD_BACK, "notice");
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function setClaim(time) {
  claimedAt = time;
  if (time) windows.postMessage(time);
  for (const restart of feeds) restart();
}

windows.addEventListener("message", ({ data }) => claimedAt && data >= claimedAt && setClaim(0));
document.addEventListener("visibilitychange", () => setClaim(document.hidden ? 0 : Date.now()));
addEventListener("focus", () => claimedAt || setClaim(Date.now()));
if (!document.hidden) setClaim(Date.now());

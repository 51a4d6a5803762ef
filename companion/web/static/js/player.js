// "This browser" as an output: plays the frames that the server renders, a window at a time.

import { Refusal, request, url } from "./api.js";
import { makeRoom, silent, sounding } from "./sounds.js";
import { toast } from "./ui.js";

const FRAME_BYTES = 4; // 16 bits, left and right
const LEAD_SECONDS = 0.08; // between a block's arrival and its start
const AHEAD_SECONDS = 12; // no more is fetched, so no more is rendered
const BRIEF_SECONDS = 5; // a note or a chord that is tried out, which may sound over a song
const RATE = 44100;
// Firefox can deadlock when a page reads its output latency, even once.
const MAY_ASK_LATENCY = !navigator.userAgent.includes("Firefox/");

let context;

/** Has to be first called during a tap or a key press, or the browser keeps it silent. */
export function audio() {
  if (navigator.audioSession) navigator.audioSession.type = "playback"; // an iPhone on silent
  context ??= new AudioContext({ sampleRate: RATE });
  if (context.state !== "running") context.resume();
  return context;
}

/** The audio clock, in seconds, at what the listener hears now. */
export function heardNow() {
  const latency = MAY_ASK_LATENCY ? (context.outputLatency ?? 0) : 0;
  return context.currentTime - latency;
}

const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

/** Sends "change" when it starts, first sounds, and stops. It plays one thing at a time. */
export class Player extends EventTarget {
  #run = null;
  #leave = () => this.stop();

  /** Call during a tap whose sound will start only after the server has answered. */
  wake() {
    audio();
  }

  /** Whether anything plays or, given an action and fields, whether that does. */
  isPlaying(action, fields) {
    return Boolean(this.#run) && (!action || this.#run.address === url(action, fields));
  }

  /** Seconds from the start of the whole piece, as heard now. Null until it sounds. */
  get position() {
    const run = this.#run;
    if (run?.startedAt === undefined) return null;
    const heard = Math.max(0, heardNow() - run.startedAt);
    return run.from + (run.loop ? heard % run.length : Math.min(heard, run.length));
  }

  /** When it began to sound, or will, on the clock of `heardNow`. Undefined until that is known. */
  get startedAt() {
    return this.#run?.startedAt;
  }

  /** The length of the whole piece, in seconds. */
  get seconds() {
    return this.#run?.seconds ?? null;
  }

  /**
   * Play a sound route. `fields` may hold `from` and `to` in seconds. Resolves at its end.
   * With `at`, on the clock of `heardNow`, it starts then if it has arrived in time.
   */
  async play(action, fields = {}, { loop = false, at } = {}) {
    this.stop();
    const out = audio().createGain();
    out.connect(context.destination);
    const run = { address: url(action, fields), out, loop, at };
    this.#set(run);
    try {
      await this.#stream(run, action, fields);
    } catch (error) {
      if (this.#run === run) {
        const why = error instanceof Refusal ? error.message : "The sound broke off.";
        toast(error.offer ?? why, "error");
      }
    }
    if (this.#run === run) this.stop();
  }

  toggle(action, fields, options) {
    return this.isPlaying(action, fields) ? this.stop() : this.play(action, fields, options);
  }

  /** Stop now, or at a time on the clock of `heardNow`. */
  stop(at) {
    const run = this.#run;
    if (!run) return;
    const wait = at > context.currentTime ? at - context.currentTime : 0;
    letGo(run);
    run.out.gain.setTargetAtTime(0, context.currentTime + wait, 0.015); // without a click
    setTimeout(() => run.out.disconnect(), 1000 * wait + 200);
    silent(this);
    this.#set(null);
  }

  #set(run) {
    this.#run = run;
    if (run) addEventListener("pagehide", this.#leave);
    else removeEventListener("pagehide", this.#leave);
    this.dispatchEvent(new Event("change"));
  }

  async #stream(run, action, fields) {
    const response = await this.#fetch(run, url(action, { ...fields, windows: true }));
    if (this.#run !== run) return;
    const fact = (name) => Number(response.headers.get(`Sound-${name}`));
    Object.assign(run, { from: fact("From"), seconds: fact("Seconds") });
    run.length = Math.max(0.1, fact("To") - run.from);
    if (this !== player || run.loop || run.length > BRIEF_SECONDS) {
      // The stand's players hand over to each other, so they count as one.
      const group = this === player ? player : Player;
      if (!(await makeRoom(group)) || this.#run !== run) return;
      sounding(this, group, () => this.stop());
    }
    const kept = [];
    let frames = 0;
    for await (const buffer of buffers(this.#bytes(run, response), fact("Rate"))) {
      const at = frames / buffer.sampleRate;
      await this.#sound(run, buffer, at);
      if (run.loop) kept.push([buffer, at]);
      frames += buffer.length;
    }
    for (let round = 1; kept.length && this.#run === run; round++) {
      for (const [buffer, at] of kept) await this.#sound(run, buffer, round * run.length + at);
    }
    await this.#until(run, frames / fact("Rate"));
  }

  async #fetch(run, address) {
    const response = await request(address);
    run.next = response.headers.get("Sound-Next");
    if (this.#run !== run) letGo(run);
    return response;
  }

  /** The bytes of one window after another. The next is asked for only once these are taken. */
  async *#bytes(run, first) {
    for (let response = first; ; response = await this.#fetch(run, url(run.next))) {
      const reader = response.body.getReader();
      for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
        yield piece.value;
      }
      if (this.#run !== run || !run.next) return;
    }
  }

  async #sound(run, buffer, at) {
    await this.#until(run, at - AHEAD_SECONDS);
    if (this.#run !== run) return;
    const isFirst = run.startedAt === undefined;
    if (isFirst && run.at > context.currentTime) {
      run.startedAt = Math.round(run.at * RATE) / RATE;
    } else if (isFirst || run.startedAt + at < context.currentTime) {
      // On a whole frame, so that the blocks join. If one is late, the music waits for it.
      run.startedAt = Math.ceil((context.currentTime + LEAD_SECONDS - at) * RATE) / RATE;
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(run.out);
    source.start(run.startedAt + at);
    if (isFirst) this.#set(run);
  }

  async #until(run, at) {
    while (this.#run === run && context.currentTime < run.startedAt + at) await pause(0.1);
  }
}

/** Tell the server to stop rendering, even if the page is closing. */
function letGo(run) {
  if (run.next) fetch(url(`${run.next}/stop`), { method: "POST", keepalive: true }).catch(() => {});
  run.next = null;
}

async function* buffers(pieces, sampleRate) {
  let left = new Uint8Array();
  for await (const piece of pieces) {
    const bytes = new Uint8Array(left.length + piece.length);
    bytes.set(left);
    bytes.set(piece, left.length);
    const length = Math.floor(bytes.length / FRAME_BYTES);
    left = bytes.slice(length * FRAME_BYTES);
    if (!length) continue;
    const samples = new Int16Array(bytes.buffer, 0, 2 * length);
    const buffer = new AudioBuffer({ length, sampleRate, numberOfChannels: 2 });
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let frame = 0; frame < length; frame++)
        channel[frame] = samples[2 * frame + side] / 32768;
    }
    yield buffer;
  }
}

/** The page's own player, which every data-sound button uses. */
export const player = new Player();

/** Seconds as a musician reads them: 3:07. */
export function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

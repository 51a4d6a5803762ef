// The band in this browser. The server renders a stretch of the jam, and says what the stand shows
// meanwhile. A command, or the loop's turn, brings in another stretch on a bar line.

import { get } from "./api.js";
import { heardNow, Player } from "./player.js";
import { toast } from "./ui.js";

const LOOK_MS = 20;
const TIME_TO_STEER = 0.5; // seconds that the server gets for the first sound after a command
const TIME_TO_TURN = 5; // and for the loop's next pass

class Stretch {
  changes = null;
  view = {};
  #shown = 0;

  constructor(plan, { at, counted = false }) {
    Object.assign(this, { plan, at, bar: plan.start, player: new Player() });
    const fields = { plan: JSON.stringify(plan), counted };
    this.played = this.player.play("sound", fields, { at });
    this.known = get("stretch", fields).then((answer) => Object.assign(this, answer));
  }

  /** When it began, or will. A block that comes late moves this. */
  get startedAt() {
    this.began = this.player.startedAt ?? this.began;
    return this.began;
  }

  /** Bring `view` and `bar` up to a time. Tells whether they changed. */
  advance(time) {
    const before = this.#shown;
    for (; this.changes?.[this.#shown]?.at <= time - this.startedAt; this.#shown++) {
      const { view, bar } = this.changes[this.#shown];
      this.view = { ...this.view, ...view };
      this.bar = bar ?? this.bar;
    }
    return this.#shown > before;
  }

  /** The first bar line from a time on, or else the stretch's end. */
  lineAfter(time) {
    const lines = this.changes.filter(({ bar }) => bar !== null);
    const end = { at: this.seconds, bar: lines.at(-1).bar + 1 };
    const { at, bar } = lines.find((line) => this.startedAt + line.at >= time) ?? end;
    return { at: this.startedAt + at, bar };
  }
}

/** Sends "change" when `view` does, and "end" at the end of the song. */
export class BrowserBand extends EventTarget {
  #playing = null;
  #coming = null;
  #ringing = new Set();
  #steered = {};
  #timer;

  get isPlaying() {
    return Boolean(this.#playing);
  }

  /** Null until the first beat. A command shows at once, although it lands on a bar line. */
  get view() {
    const view = this.#playing?.view;
    return view?.sections ? { ...view, ...this.#steered } : null;
  }

  /** What would start it again from this bar. */
  get plan() {
    const plan = this.#coming?.isSteered ? this.#coming.plan : this.#playing.plan;
    return { ...plan, start: this.#steered.jump ? plan.start : this.#playing.bar };
  }

  start(plan) {
    this.stop();
    this.#playing = this.#stretch(plan, { counted: true });
    this.#timer = setInterval(() => this.#look(), LOOK_MS);
  }

  stop() {
    clearInterval(this.#timer);
    this.#playing = this.#coming = null;
    this.#steered = {};
    for (const stretch of this.#ringing) stretch.player.stop();
  }

  /** Carry out a command, or with none, take up the song as it is now. Gives the server's answer. */
  async steer(action, value) {
    const playing = this.#playing;
    await playing.known;
    while (this.#playing === playing && playing.startedAt === undefined) await moment();
    if (!this.#playing) return null;
    if (this.#playing !== playing) return this.steer(action, value);
    const line = playing.lineAfter(heardNow() + TIME_TO_STEER);
    const { jump } = this.#steered;
    const fields = {
      plan: JSON.stringify(this.plan),
      action,
      value,
      reach: jump ? null : line.bar,
    };
    const answer = await get("steer", fields);
    if (!this.#playing) return answer;
    this.#steered = { jump, ...answer.steered };
    this.#coming?.player.stop();
    this.#coming = null;
    if (answer.is_over) {
      this.#playing.next = null;
    } else {
      this.#coming = this.#stretch(answer.plan, { at: line.at });
      this.#coming.isSteered = true;
    }
    this.dispatchEvent(new Event("change"));
    return answer;
  }

  #stretch(plan, options) {
    const stretch = new Stretch(plan, options);
    const isWanted = () => stretch === this.#playing || stretch === this.#coming;
    this.#ringing.add(stretch);
    stretch.played.then(() => {
      this.#ringing.delete(stretch);
      if (isWanted() && !stretch.isCut) this.#end(false); // the player has said what went wrong
    });
    stretch.known.catch((error) => {
      if (!isWanted()) return;
      toast(error.message, "error");
      this.#end(false);
    });
    return stretch;
  }

  #look() {
    const now = heardNow();
    const coming = this.#coming;
    if (coming?.isSteered && coming.startedAt <= now + TIME_TO_STEER / 2) {
      this.#playing.isCut = true;
      this.#playing.player.stop(coming.startedAt);
    }
    if (coming?.changes && coming.startedAt <= now) {
      [this.#playing, this.#coming, this.#steered] = [coming, null, {}];
    }
    const playing = this.#playing;
    if (playing.advance(now)) this.dispatchEvent(new Event("change"));
    const end = playing.startedAt + playing.seconds;
    if (this.#coming) return;
    if (playing.next && end - now < TIME_TO_TURN) {
      this.#coming = this.#stretch(playing.next, { at: end });
    } else if (now >= end) {
      this.#ringing.delete(playing); // so that it rings out
      this.#end(true);
    }
  }

  #end(isFinished) {
    const { plan } = this;
    this.stop();
    this.dispatchEvent(new CustomEvent("end", { detail: { plan, isFinished } }));
  }
}

const moment = () => new Promise((resolve) => setTimeout(resolve, LOOK_MS));

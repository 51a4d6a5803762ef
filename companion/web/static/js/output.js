// "This computer" as an output, and `output`, which plays a song wherever the switch points.

import { post } from "./api.js";
import { setup } from "./devices.js";
import { act, follow } from "./page.js";
import { Player } from "./player.js";
import { toast } from "./ui.js";

export { outputSwitch } from "./devices.js";

/** The name of the page's song, as its addresses spell it. */
const item = document.body.dataset.base.split("/")[2];

/** The computer's jam. Sends "change" with every report, and "end" when a jam is over. */
class Computer extends EventTarget {
  /** The latest report: `view`, `plan` and `choices` while it plays. */
  live = { number: 0, view: null };
  /** When that came, by `performance.now`. */
  heardAt = 0;
  #isWatching = false;

  /** Whether it is playing this page's song. */
  get isOurs() {
    return Boolean(this.live.view) && this.live.item === decodeURIComponent(item);
  }

  watch() {
    if (this.#isWatching) return;
    this.#isWatching = true;
    follow(
      "/computer/live",
      (live) => this.#take(live),
      () => this.#take({ number: 0, view: null }),
    );
  }

  async start(fields) {
    this.watch();
    const answer = await act(`/stand/${item}/start`, fields);
    if (answer && answer.live.number !== this.live.number) this.#take(answer.live);
    return Boolean(answer);
  }

  async send(action, value) {
    try {
      await post("/computer/command", { action, value });
    } catch (error) {
      toast(error.message, "error");
    }
  }

  #take(live) {
    const wasOurs = this.isOurs;
    this.live = live;
    this.heardAt = performance.now();
    if (wasOurs && !live.view) {
      if (live.error) toast(live.error, "error");
      this.dispatchEvent(new Event("end"));
    }
    this.dispatchEvent(new Event("change"));
  }
}

export const computer = new Computer();

/** As a Player, for the whole song's sound. On the computer it starts at a bar line. */
class Output extends EventTarget {
  #player = new Player();
  #until = Infinity;
  #wasOurs = false;

  constructor() {
    super();
    this.#player.addEventListener("change", () => this.dispatchEvent(new Event("change")));
    setup.addEventListener("change", () => this.stop());
    computer.addEventListener("change", () => {
      if (computer.isOurs && computer.live.view.seconds >= this.#until) this.stop();
      if (computer.isOurs === this.#wasOurs) return;
      this.#wasOurs = computer.isOurs;
      this.dispatchEvent(new Event("change"));
    });
  }

  wake() {
    this.#player.wake();
  }

  isPlaying() {
    return computer.isOurs || this.#player.isPlaying();
  }

  get position() {
    if (!computer.isOurs) return this.#player.position;
    const { seconds, is_paused } = computer.live.view;
    return seconds + (is_paused ? 0 : (performance.now() - computer.heardAt) / 1000);
  }

  get seconds() {
    return computer.isOurs ? computer.live.view.length : this.#player.seconds;
  }

  /** `action` is the song's sound route, for the browser. `fields` may hold `from` and `to`. */
  async play(action, fields = {}, { loop = false, parts = [] } = {}) {
    this.wake();
    await setup.ready;
    if (setup.where() === "browser") return this.#player.play(action, fields, { loop });
    this.#until = Infinity;
    await computer.start({ ...setup.fields(parts), from: fields.from, to: fields.to, loop });
    this.#until = loop ? Infinity : (fields.to ?? Infinity);
  }

  toggle(action, fields, options) {
    return this.isPlaying() ? this.stop() : this.play(action, fields, options);
  }

  stop() {
    this.#player.stop();
    this.#until = Infinity;
    if (computer.isOurs) computer.send("stop");
  }
}

let shared;

/** The page's one output. The stand has none, since it steers the computer itself. */
export function songOutput() {
  shared ??= new Output();
  return shared;
}

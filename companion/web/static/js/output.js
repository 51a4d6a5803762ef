// "This computer" as an output, and `Output`, which plays a song wherever the switch points.

import { post } from "./api.js";
import { setup, tellOfUnplugged } from "./devices.js";
import { follow } from "./feeds.js";
import { Player } from "./player.js";
import { makeRoomForTheBand } from "./sounds.js";
import { toast } from "./ui.js";

export { outputSwitch } from "./devices.js";

const LOOK_MS = 60;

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
      LOOK_MS,
    );
  }

  async start(fields) {
    this.watch();
    try {
      if (!(await makeRoomForTheBand(decodeURIComponent(item)))) return;
      const { live, unplugged } = await post(`/stand/${item}/start`, fields);
      if (unplugged) tellOfUnplugged(unplugged);
      if (live.number !== this.live.number) this.#take(live);
    } catch (error) {
      toast(error.offer ?? error.message, "error");
    }
  }

  async send(action, value) {
    try {
      await post("/computer/command", { action, value });
    } catch (error) {
      toast(error.offer ?? error.message, "error");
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
export class Output extends EventTarget {
  #player = new Player();
  #isStarting = false;
  #turn = 0;
  #wasPlaying = false;

  constructor() {
    super();
    this.#player.addEventListener("change", () => {
      this.#wasPlaying = this.isPlaying();
      this.dispatchEvent(new Event("change"));
    });
    setup.addEventListener("change", () => this.stop());
    computer.addEventListener("change", () => this.#tell());
  }

  isPlaying() {
    return this.#isStarting || computer.isOurs || this.#player.isPlaying();
  }

  get position() {
    if (this.#isStarting || !computer.isOurs) return this.#player.position;
    const { seconds, is_paused } = computer.live.view;
    return seconds + (is_paused ? 0 : (performance.now() - computer.heardAt) / 1000);
  }

  /** `action` is the song's sound route, for the browser. `fields` has `from`, and a loop's `to`. */
  async play(action, fields = {}, { loop = false, parts = [] } = {}) {
    this.#player.wake();
    await setup.ready;
    if (setup.where() === "browser") return this.#player.play(action, fields, { loop });
    this.#isStarting = true;
    const turn = ++this.#turn;
    this.#tell();
    await computer.start({ ...setup.fields(parts), from: fields.from, to: fields.to, loop });
    if (turn !== this.#turn) return; // a later start has taken over
    const isStillWanted = this.#isStarting;
    this.#isStarting = false;
    if (!isStillWanted) this.stop();
    this.#tell();
  }

  stop() {
    this.#player.stop();
    this.#isStarting = false;
    if (computer.isOurs) computer.send("stop");
    this.#tell();
  }

  #tell() {
    if (this.isPlaying() === this.#wasPlaying) return;
    this.#wasPlaying = this.isPlaying();
    this.dispatchEvent(new Event("change"));
  }
}

// The microphone and the speakers, on one clock.
//
// It has an AudioContext of its own, at the device's rate, since Firefox takes a microphone into no
// other. Sound is played only once all of it is here, so a slow network cannot move it.

const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const CLICK_SECONDS = 0.03;

/** Plain HTTP has no microphone. */
export const mayHaveMicrophone = Boolean(navigator.mediaDevices);

/** Sends "piece", with `frame` and `samples` in its detail, and "lost" if the microphone goes. */
export class Studio extends EventTarget {
  #context;
  #stream;
  #nodes;
  #sources = [];

  /** Has to be made during a tap, or the browser keeps it silent. */
  constructor() {
    super();
    const type = mayHaveMicrophone ? "play-and-record" : "playback";
    if (navigator.audioSession) navigator.audioSession.type = type;
    this.#context = new AudioContext();
  }

  get now() {
    return this.#context.currentTime;
  }

  get rate() {
    return this.#context.sampleRate;
  }

  get isListening() {
    return Boolean(this.#stream?.active);
  }

  /** The seconds from speaker to microphone that the browser owns up to. There are often more. */
  get reportedDelay() {
    const { baseLatency, outputLatency = 0 } = this.#context;
    const { latency = 0 } = this.#stream?.getAudioTracks()[0].getSettings() ?? {};
    return baseLatency + outputLatency + latency;
  }

  /** Call during a tap, since a phone call or a locked screen stops the clock. */
  wake() {
    return this.#context.resume();
  }

  /** Ask for the microphone. Rejects as getUserMedia does. */
  async listen() {
    const context = this.#context;
    await context.audioWorklet.addModule("/static/js/recorder/worklet.js");
    this.#stream = await navigator.mediaDevices.getUserMedia({ audio: RAW });
    if (context.state === "closed") return this.#letGo();
    const mono = { channelCount: 1, channelCountMode: "explicit" };
    const pieces = new AudioWorkletNode(context, "pieces", mono);
    pieces.port.onmessage = ({ data }) =>
      this.dispatchEvent(new CustomEvent("piece", { detail: data }));
    for (const node of this.#nodes ?? []) node.disconnect();
    if (this.#nodes) this.#nodes[1].port.onmessage = null;
    this.#nodes = [context.createMediaStreamSource(this.#stream), pieces];
    this.#nodes[0].connect(pieces).connect(context.destination); // silent, and so Safari runs it
    this.#stream.getAudioTracks()[0].onended = () => this.dispatchEvent(new Event("lost"));
  }

  decode(bytes) {
    return this.#context.decodeAudioData(bytes);
  }

  /** Play a buffer so that its first frame falls at `origin` on the clock, but not before `from`. */
  play(buffer, origin, from, gain = 1) {
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    this.#connect(source, gain);
    source.start(Math.max(from, origin), Math.max(0, from - origin));
  }

  click(at, isFirst) {
    const source = new OscillatorNode(this.#context, { frequency: isFirst ? 1760 : 1320 });
    this.#connect(source, 0.5).gain.setTargetAtTime(0, at, CLICK_SECONDS / 3);
    source.start(at);
    source.stop(at + 2 * CLICK_SECONDS);
  }

  hush() {
    for (const source of this.#sources.splice(0)) source.stop();
  }

  close() {
    this.#letGo();
    this.#context.close();
  }

  #connect(source, gain) {
    const volume = new GainNode(this.#context, { gain });
    source.connect(volume).connect(this.#context.destination);
    this.#sources.push(source);
    return volume;
  }

  #letGo() {
    for (const track of this.#stream?.getTracks() ?? []) track.stop();
  }
}

/** The height of the highest sample. */
export function peakOf(samples) {
  let peak = 0;
  for (const sample of samples) peak = Math.max(peak, Math.abs(sample));
  return peak;
}

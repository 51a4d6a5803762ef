// Runs on the audio thread. It hands the microphone's sound to the page, with its place in time.

const { AudioWorkletProcessor, registerProcessor } = globalThis;
const PIECE = 4096; // frames, a whole number of the 128 that come at a time

registerProcessor(
  "pieces",
  class extends AudioWorkletProcessor {
    samples = new Int16Array(PIECE);
    filled = 0;
    frame = 0;

    process([channels]) {
      if (!this.filled) this.frame = globalThis.currentFrame;
      for (let at = 0; at < 128; at++) {
        const sample = channels[0]?.[at] ?? 0;
        this.samples[this.filled++] = Math.round(32767 * Math.max(-1, Math.min(1, sample)));
      }
      if (this.filled === PIECE) {
        this.port.postMessage({ frame: this.frame, samples: this.samples });
        this.filled = 0;
      }
      return true;
    }
  },
);

// Keeping the screen on, since a stand that goes dark in the second chorus is no stand.

import { audio } from "./player.js";
import { h } from "./ui.js";

let lock = null;
let video = null;

/** Keep the screen on while the page is in view, or let it sleep again. */
export function keepAwake(isNeeded) {
  const isWanted = isNeeded && !document.hidden;
  if (isWanted === Boolean(lock)) return;
  if (isWanted) {
    lock = navigator.wakeLock?.request("screen").catch(() => null) ?? playVideo();
  } else {
    lock.then((held) => held?.release());
    lock = null;
  }
}

/**
 * Plain HTTP has no wake lock, but a browser stays awake for a video that has a picture and a sound
 * track, and that is neither muted nor looped. This one is a blank dot and silence.
 */
async function playVideo() {
  video ??= blankVideo();
  await video.play().catch(() => {}); // refused until the page has had a tap
  return { release: () => lock || video.pause() };
}

function blankVideo() {
  const canvas = h("canvas", { width: 2, height: 2 });
  const pen = canvas.getContext("2d");
  const silence = new ConstantSourceNode(audio(), { offset: 0 });
  const { stream } = silence.connect(audio().createMediaStreamDestination());
  silence.start();
  stream.addTrack(canvas.captureStream().getVideoTracks()[0]);
  const blank = h("video", { id: "awake", playsinline: true, "aria-hidden": "true" });
  blank.srcObject = stream;
  const draw = () => pen.fillRect(0, 0, 2, 2); // only a canvas that is drawn on gives frames
  draw();
  setInterval(draw, 1000);
  document.body.append(blank);
  return blank;
}

// A waiting take is filed under its song's address, which a new name changes, also on another device.

import { Refusal, request } from "../api.js";
import { storedFacts } from "./takes.js";

/** A target's screen and fields, without the name of its song or album. */
const kindOf = (target) => target.replace(/^(\/[^/]+\/)[^?]*/, "$1");

/** Resolves to a target's key, tempo and meter; null if it is gone; undefined if none can say. */
async function factsAt(target) {
  const { pathname, search } = new URL(target, location.origin);
  try {
    return (await (await request(`${pathname}/cues${search}`)).json()).cues.facts;
  } catch (error) {
    return error instanceof Refusal && [403, 404].includes(error.status) ? null : undefined;
  }
}

/**
 * The facts of the takes that may be this target's under an earlier name: their own address is
 * gone, or now has a song that they do not fit, while they do fit this one.
 */
export async function straysFor(target) {
  const strays = [];
  for (const facts of await storedFacts()) {
    if (facts.target === target || kindOf(facts.target) !== kindOf(target)) continue;
    const there = await factsAt(facts.target);
    const isOusted = there && there !== facts.song && (await factsAt(target)) === facts.song;
    if (there === null || isOusted) strays.push(facts);
  }
  return strays;
}

/** The name that a take's song or album had, without a file's ending. */
export function formerName({ target }) {
  const name = new URL(target, location.origin).pathname.split("/").at(-1);
  return decodeURIComponent(name).replace(/\.txt$/i, "");
}

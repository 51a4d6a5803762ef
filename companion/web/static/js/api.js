// Talking to the server: addresses, requests, uploads and slow work.

import { ask, progress, tell } from "./ui.js";

const base = document.body.dataset.base ?? "";
const asTable = new URLSearchParams(location.search).get("as") === "table";
const JOB_LOOK_MS = 200;
const NO_ANSWER = "The server did not answer. Try again when it is back.";
const TOO_LARGE =
  "That file is larger than the host's connection lets through. Send a smaller one, such as an MP3, or ask the host to raise the limit.";

/** For a refusal that comes from a proxy in front of the server, and so has no words of ours. */
function whyNot(status) {
  if (status === 413) return TOO_LARGE;
  if (status >= 500) return NO_ANSWER;
  return "That was turned away before it reached the host's computer. Tell the host.";
}

/** An answer that says no. `message` is for the user; `status` 0 means that none came. */
export class Refusal extends Error {
  constructor(status, answer) {
    super(answer.error ?? whyNot(status));
    Object.assign(this, answer, { status });
  }
}

const unreachable = () => new Refusal(0, { error: NO_ANSWER });

/** An answer's data. One that breaks off halfway is as none. */
function dataOf(response) {
  return response.json().catch(() => Promise.reject(unreachable()));
}

/** The address of one of this screen's actions. An action that starts with / is another's. */
export function url(action, fields = {}) {
  const address = new URL(action.startsWith("/") ? action : `${base}/${action}`, location.origin);
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined && value !== null) address.searchParams.set(name, value);
  }
  if (asTable) address.searchParams.set("as", "table");
  return address.pathname + address.search;
}

/** Like fetch, but shows the notices of a file or sound, and throws a Refusal unless all is well. */
export async function request(address, options = {}) {
  let response;
  try {
    response = await fetch(address, options);
  } catch (error) {
    throw error.name === "AbortError" ? error : unreachable();
  }
  const notices = response.headers.get("Notices");
  if (notices) tell((await get(notices)).result);
  if (response.ok) return response;
  const refusal = new Refusal(response.status, await response.json().catch(() => ({})));
  if (refusal.approve && (await approved(refusal.approve))) return request(address, options);
  throw refusal;
}

export async function get(action, fields) {
  return dataOf(await request(url(action, fields)));
}

export async function post(action, fields = {}) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(fields) };
  return dataOf(await request(url(action), options));
}

/** Send a file whole, with a progress bar that can stop it. */
export function put(action, file, fields = {}) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest(); // fetch tells nothing of an upload's progress
    const bar = progress(`Sending ${file.name}`, () => sending.abort());
    sending.open("PUT", url(action, { ...fields, name: file.name }));
    sending.responseType = "json";
    sending.upload.onprogress = (event) => bar.set(event.loaded / event.total);
    const askBeforeLeaving = (event) => event.preventDefault();
    addEventListener("beforeunload", askBeforeLeaving);
    sending.onloadend = () => {
      bar.close();
      removeEventListener("beforeunload", askBeforeLeaving);
    };
    sending.onabort = () => reject(new Refusal(0, { error: "Stopped. Nothing was kept." }));
    sending.onerror = () =>
      reject(new Refusal(0, { error: "The upload broke off. Nothing was kept: send it again." }));
    sending.onload = () => {
      sending.onloadend(); // now, since the answer may lead to another page
      if (sending.status < 300) resolve(sending.response);
      else reject(new Refusal(sending.status, sending.response ?? {}));
    };
    sending.send(file);
  });
}

/** Follow slow work to its result, with a progress bar. A file that it made is downloaded. */
export async function finished(job, label = "Working") {
  const bar = progress(label, () => post(`/jobs/${job}/stop`));
  try {
    for (;;) {
      const { result, progress: done } = await get(`/jobs/${job}`);
      if (result?.download) save(url(result.download));
      if (result) return result;
      bar.set(done);
      await new Promise((resolve) => setTimeout(resolve, JOB_LOOK_MS));
    }
  } finally {
    bar.close();
  }
}

/** Ask for a file's first byte, to learn of a refusal or a notice that the browser would hide. */
export async function check(address) {
  await (await request(address, { headers: { Range: "bytes=0-0" } })).body?.cancel();
}

/** Download an address without leaving the page. */
export function save(address) {
  Object.assign(document.createElement("a"), { href: address, download: "" }).click();
}

async function approved(path) {
  const question = `This uses ${path}, which is outside your music folder. Allow it only if you know what it is: anyone in this game may then hear or read it.`;
  if (!(await ask(question, "Allow it"))) return false;
  await post("/approve", { path });
  return true;
}

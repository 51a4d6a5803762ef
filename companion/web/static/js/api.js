// Talking to the server: addresses, requests, uploads and slow work.

import { ask, progress } from "./ui.js";

const base = document.body.dataset.base ?? "";
const asTable = new URLSearchParams(location.search).get("as") === "table";
const JOB_LOOK_MS = 200;

/** An answer that says no. `message` is for the user; `status` 0 means that none came. */
export class Refusal extends Error {
  constructor(status, answer) {
    super(answer.error ?? "The server gave no reason.");
    Object.assign(this, answer, { status });
  }
}

const unreachable = () =>
  new Refusal(0, { error: "The server did not answer. Try again when it is back." });

/** The address of one of this screen's actions. An action that starts with / is another's. */
export function url(action, fields = {}) {
  const address = new URL(action.startsWith("/") ? action : `${base}/${action}`, location.origin);
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined && value !== null) address.searchParams.set(name, value);
  }
  if (asTable) address.searchParams.set("as", "table");
  return address.pathname + address.search;
}

/** Like fetch, but throws a Refusal for anything but success. */
export async function request(address, options = {}) {
  let response;
  try {
    response = await fetch(address, options);
  } catch (error) {
    throw error.name === "AbortError" ? error : unreachable();
  }
  if (response.ok) return response;
  const refusal = new Refusal(response.status, await response.json().catch(() => ({})));
  if (refusal.approve && (await approved(refusal.approve))) return request(address, options);
  throw refusal;
}

export async function get(action, fields) {
  return (await request(url(action, fields))).json();
}

export async function post(action, fields = {}) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(fields) };
  return (await request(url(action), options)).json();
}

/** Send a file whole, with a progress bar that can stop it. */
export function put(action, file, fields = {}) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest(); // fetch tells nothing of an upload's progress
    const bar = progress(`Sending ${file.name}`, () => sending.abort());
    sending.open("PUT", url(action, { ...fields, name: file.name }));
    sending.responseType = "json";
    sending.upload.onprogress = (event) => bar.set(event.loaded / event.total);
    sending.onloadend = () => bar.close();
    sending.onabort = () => reject(new Refusal(0, { error: "Stopped. Nothing was kept." }));
    sending.onerror = () =>
      reject(new Refusal(0, { error: "The upload broke off. Nothing was kept: send it again." }));
    sending.onload = () =>
      sending.status < 300
        ? resolve(sending.response)
        : reject(new Refusal(sending.status, sending.response ?? {}));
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

// Small pieces of the page that any screen may need: messages, progress and questions.

const TOAST_MS = 6000;
const OFFER_MS = 20000;
const SVG = "http://www.w3.org/2000/svg";

const messages = document.getElementById("messages");
const [toasts, underWay] = messages.children;

/** Make an element. Children that are strings stay text; an `on…` attribute is a listener. */
export function h(tag, attributes = {}, ...children) {
  const element = tag.startsWith("svg:")
    ? document.createElementNS(SVG, tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

/** One of the pictures in templates/icons.html. */
export function icon(name) {
  const picture = h("svg:use", { href: `#icon-${name}` });
  return h("svg:svg", { class: "icon", "aria-hidden": "true" }, picture);
}

/** A notice's text, and the button for its way out if it has one. See notices.py. */
export function worded(notice) {
  if (typeof notice === "string") return [h("span", {}, notice)];
  const { text, button, act, fields, dialog, go, onclick } = notice;
  const does = { "data-act": act, "data-dialog": dialog, href: go, onclick };
  does[dialog ? "data-fill" : "data-fields"] = JSON.stringify(fields ?? {});
  const wayOut = h(go ? "a" : "button", { class: "button small", ...does }, button);
  return [h("span", {}, text), wayOut];
}

/**
 * Say a text, or a notice with its button, for long enough to read it. `kind` is "news", "good" or
 * "error", each of which takes the place of the last, or "notice", of which all are shown.
 */
export function toast(notice, kind = "news") {
  const role = kind === "error" ? "alert" : "status";
  const note = h("p", { class: "toast", "data-tone": kind, role }, worded(notice));
  const isOffer = Boolean(notice.button);
  note.toggleAttribute("data-offer", isOffer);
  for (const other of toasts.querySelectorAll(`[data-tone="${kind}"]`)) {
    const isReplaced = kind !== "notice" && (isOffer || !other.hasAttribute("data-offer"));
    if (isReplaced || other.textContent === note.textContent) other.remove();
  }
  note.addEventListener("click", () => note.remove());
  toasts.append(note);
  setTimeout(() => note.remove(), (isOffer ? OFFER_MS : TOAST_MS) + 60 * note.textContent.length);
}

/** Show an answer's `news` and `notices`. */
export function tell({ news = [], notices = [] }) {
  const texts = news.filter((each) => typeof each === "string");
  if (texts.length) toast(texts.join("\n"));
  for (const offer of news.filter((each) => each.button)) toast(offer);
  for (const notice of notices) toast(notice, "notice");
}

/** Take away the messages of this kind. */
export function dismiss(kind) {
  for (const note of toasts.querySelectorAll(`[data-tone="${kind}"]`)) note.remove();
}

/** Put text on the clipboard. Resolves to whether that worked. */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A phone on plain HTTP has only the old way.
    const [field, focused] = [h("textarea", { class: "unseen" }, text), document.activeElement];
    field.style.cssText = "position: fixed; top: 0";
    field.readOnly = true;
    document.body.append(field);
    field.select();
    const isCopied = document.execCommand("copy");
    field.remove();
    focused?.focus({ preventScroll: true });
    return isCopied;
  }
}

/** Tell a screen reader what the eye sees for itself. */
export function announce(message) {
  document.getElementById("announcer").textContent = message;
}

/** Keep something that is going on in sight, with a Stop button if `stop` is given. */
export function goingOn(label, stop) {
  const button = stop && h("button", { type: "button", class: "small", onclick: stop }, "Stop");
  const note = h("div", { class: "toast working", role: "status" }, h("span", {}, label), button);
  underWay.append(note);
  return note;
}

/** As `goingOn`, with a progress bar. */
export function progress(label, stop) {
  const bar = h("progress", { max: 1, "aria-label": label });
  const note = goingOn(`${label}…`, stop);
  note.append(bar);
  return {
    set(done) {
      if (done > 0) bar.value = done;
    },
    close: () => note.remove(),
  };
}

/** Ask before something that cannot be undone. Resolves to true for `yes`. */
export function ask(question, yes = "Yes") {
  const buttons = h(
    "form",
    { method: "dialog", class: "row end" },
    h("button", { value: "" }, "Cancel"),
    h("button", { value: "yes", class: "primary" }, yes),
  );
  const dialog = h("dialog", { "aria-label": question }, h("p", {}, question), buttons);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/** Ask before showing what only `name` may see. Resolves to true if that is who is looking. */
export function askIfThatIs(name) {
  return ask(`This shows what only ${name} may see. Is ${name} the one looking?`, `I am ${name}`);
}

/** Listen on the whole page, so that it holds for elements drawn later. */
export function on(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) listener(element, event);
  });
}

/** Take files that are dropped on `element`, which has the class `dropping` meanwhile. */
export function onDrop(element, take) {
  element.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    element.classList.add("dropping");
  });
  element.addEventListener("dragleave", () => element.classList.remove("dropping"));
  element.addEventListener("drop", (event) => {
    element.classList.remove("dropping");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    take(...event.dataTransfer.files);
  });
}

/** Follow a press: `move(dx, dy, event)` once it has become a drag, and then `drop()`. */
export function drag(element, press, { move, drop, cancel }) {
  const stopper = new AbortController();
  const listen = (type, listener) =>
    element.addEventListener(type, listener, { signal: stopper.signal });
  let isDragging = false;
  element.setPointerCapture(press.pointerId);
  listen("pointermove", (event) => {
    const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
    isDragging ||= Math.hypot(dx, dy) > 5;
    element.classList.toggle("dragging", isDragging);
    if (isDragging) move(dx, dy, event);
  });
  for (const [type, end] of [
    ["pointerup", drop],
    ["pointercancel", cancel],
  ]) {
    listen(type, () => {
      stopper.abort();
      element.classList.remove("dragging");
      if (!isDragging) return;
      const swallow = (click) => click.stopImmediatePropagation(); // the one that ends the drag
      document.addEventListener("click", swallow, { capture: true });
      setTimeout(() => document.removeEventListener("click", swallow, { capture: true }));
      end();
    });
  }
}

/** Whether a key press belongs to a field or a dialog, and so is no shortcut. */
export function isTyping(event) {
  return Boolean(event.target.closest?.("input, textarea, select, dialog, [contenteditable]"));
}

// Nothing outside a modal dialog can be pressed, so the messages stay inside the topmost one.
let modals = [];
new MutationObserver(() => {
  const open = [...document.querySelectorAll("dialog[open]")];
  modals = [...new Set([...modals, ...open])].filter((dialog) => open.includes(dialog));
  const home = modals.at(-1) ?? document.body;
  if (messages.parentNode !== home) home.append(messages);
}).observe(document.body, { subtree: true, childList: true, attributeFilter: ["open"] });

// Bring an element up to date with new HTML, keeping focus, scrolling and what is being typed.

import { isFilled, keepingTyping } from "./forms.js";

const OURS = ["open", "data-unsaved"]; // attributes that the server knows nothing of

/** An element whose id differs is replaced, so it comes in with its animation. */
export function morph(element, html) {
  const fresh = document.createElement("template");
  fresh.innerHTML = html;
  morphChildren(element, fresh.content);
}

function morphChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map((node) => node.id).filter(Boolean));
  for (const child of [...old.children]) if (child.id && !ids.has(child.id)) removed(child);
  let at = old.firstChild;
  for (const node of wanted) {
    let twin = at;
    if (node.id) while (twin && twin.id !== node.id) twin = twin.nextSibling;
    if (twin && twin.nodeName === node.nodeName && twin.id === node.id) {
      while (at !== twin) at = removed(at);
      at = twin.nextSibling;
      morphNode(twin, node);
    } else {
      old.insertBefore(node, at);
    }
  }
  while (at) at = removed(at);
}

function removed(node) {
  const next = node.nextSibling;
  if (node.id !== "messages") node.remove(); // they visit an open dialog
  return next;
}

function morphNode(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (fresh.hasAttribute("data-keep")) return; // a script draws in it
  if (!old.matches("input, select, textarea")) morphElement(old, fresh);
  else if (!isFilled(old)) keepingTyping(old, () => morphElement(old, fresh));
}

function morphElement(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !OURS.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}

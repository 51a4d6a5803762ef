// Bring an element up to date with new HTML, keeping focus, scrolling and what is being typed.

/** An element whose id differs is replaced, so it comes in with its animation. */
export function morph(element, html) {
  const fresh = document.createElement("template");
  fresh.innerHTML = html;
  morphChildren(element, fresh.content);
}

function morphChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map((node) => node.id).filter(Boolean));
  for (const child of [...old.children]) if (child.id && !ids.has(child.id)) child.remove();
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
  node.remove();
  return next;
}

function morphNode(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (fresh.hasAttribute("data-keep")) return; // a script draws in it
  const before = stored(old);
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const { value, checked } = fresh;
  morphChildren(old, fresh);
  if (before !== stored(old) && old !== document.activeElement) {
    Object.assign(old, old.matches("[type=checkbox], [type=radio]") ? { checked } : { value });
  }
}

/** What the server last said that a field holds. Until that changes, the user's typing stays. */
function stored(field) {
  if (field.matches("select")) return field.querySelector("[selected]")?.value;
  return field.matches("input, textarea") ? `${field.defaultValue} ${field.defaultChecked}` : null;
}

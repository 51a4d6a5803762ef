// Fields. A field's default is what is stored, so typing is whatever differs from the default.

const isTicked = (field) => field.matches("[type=checkbox], [type=radio]");
const isChoice = (field) => isTicked(field) || field.matches("select, [type=range]");
const shown = (field) => (isTicked(field) ? field.checked : field.value);
const fieldsIn = (form) =>
  [...form.elements].filter((each) => each.matches("input, select, textarea"));

const lastSave = new WeakMap(); // by field, while it is on its way
const openings = new WeakMap(); // by dialog

/** What the server last said that a field holds. */
export function stored(field) {
  if (isTicked(field)) return field.defaultChecked;
  if (!field.matches("select")) return asShown(field);
  const options = [...field.options];
  return (options.find((option) => option.defaultSelected) ?? options[0])?.value ?? "";
}

/** A field's default as the browser shows it: a slider rounds it, and a line has no line breaks. */
function asShown(field) {
  if (field.type === "file") return "";
  const twin = field.cloneNode();
  twin.value = field.defaultValue;
  return twin.value;
}

/** Whether a field holds something that the server may not have. */
export function isEdited(field) {
  return shown(field) !== stored(field) || lastSave.has(field);
}

/** Make a field show what is stored. */
export function revert(field) {
  field.removeAttribute("data-unsaved");
  if (shown(field) !== stored(field)) field[isTicked(field) ? "checked" : "value"] = stored(field);
}

function setDefault(field, value) {
  if (field.type === "radio") field.defaultChecked = field.value === String(value);
  else if (field.type === "checkbox") field.defaultChecked = Boolean(value);
  else if (!field.matches("select")) field.defaultValue = value ?? "";
  else for (const each of field.options) each.defaultSelected = each.value === String(value);
}

/** Change what is stored in a field by calling `change`. Typing stays, and all else follows. */
export function keepingTyping(field, change) {
  const [typed, wasEdited] = [shown(field), isEdited(field)];
  change();
  if (!wasEdited || typed === stored(field)) revert(field);
  if (wasEdited && shown(field) !== typed) field[isTicked(field) ? "checked" : "value"] = typed;
}

/** Tell a field that a script draws what is stored now. */
export function showStored(field, value) {
  keepingTyping(field, () => setDefault(field, value));
}

/** A form's values as of now. With data-changes, only those that were changed or are hidden. */
export function valuesOf(form, submitter) {
  const values = Object.fromEntries(new FormData(form, submitter));
  if (!("changes" in form.dataset)) return values;
  const named = fieldsIn(form).filter((field) => field.name && field.type !== "hidden");
  const changed = new Set(named.filter(isEdited).map((field) => field.name));
  for (const { name } of named) {
    if (changed.has(name))
      values[name] ??= ""; // a box that was unticked
    else delete values[name];
  }
  return values;
}

/**
 * Follow the save of these fields, which resolves to null if it fails. They then look unsaved, and
 * otherwise show what was stored. One that has been typed in since is left alone.
 */
export async function saving(fields, save) {
  const sent = fields.map((field) => ({ field, value: shown(field), wasEdited: isEdited(field) }));
  for (const field of fields) lastSave.set(field, save);
  const answer = await save;
  for (const { field, value, wasEdited } of sent) {
    if (lastSave.get(field) !== save) continue;
    lastSave.delete(field);
    if (shown(field) !== value) continue;
    const isInstantChoice = isChoice(field) && field.form?.matches("[data-instant]");
    if (answer || !wasEdited || isInstantChoice) revert(field);
    else field.toggleAttribute("data-unsaved", isEdited(field));
  }
  return answer;
}

/**
 * Send a form with `send(values)`, which resolves as `act` does. Its dialog closes on success,
 * unless it has been typed in or opened for something else meanwhile.
 */
export async function sendForm(form, submitter, send) {
  const dialog = form.closest("dialog");
  const [opening, fields] = [openings.get(dialog), fieldsIn(form)];
  const answer = await saving(fields, send(valuesOf(form, submitter)));
  if (answer && openings.get(dialog) === opening && !fields.some(isEdited)) dialog?.close();
  return answer;
}

/**
 * Open a dialog whose fields show what is stored: `fill` by their names, and else what the page
 * says. What could not be saved is still there when it is opened for the same thing again.
 */
export function openDialog(dialog, fill = {}) {
  const before = openings.get(dialog);
  const isSame = JSON.stringify(before?.fill) === JSON.stringify(fill);
  const fields = [...dialog.querySelectorAll("input, select, textarea")];
  if (!isSame) {
    for (const restore of before?.restorers ?? []) restore();
    const filled = fields.filter((field) => field.name in fill);
    openings.set(dialog, { fill, restorers: filled.map(restorer) });
    for (const field of fields) lastSave.delete(field); // that save is of something else
  }
  for (const field of fields) {
    if (field.name in fill) setDefault(field, fill[field.name]);
    const isUnsent = field.hasAttribute("data-unsaved") || lastSave.has(field);
    if (!(isSame && isUnsent)) revert(field);
  }
  if (!dialog.open) dialog.showModal();
}

function restorer(field) {
  const value = stored(field);
  if (isTicked(field)) return () => Object.assign(field, { defaultChecked: value });
  return () => setDefault(field, value);
}

/** Whether a field stands in an open dialog that `openDialog` has filled it for. */
export function isFilled(field) {
  const dialog = field.closest("dialog[open]");
  return field.name in (openings.get(dialog)?.fill ?? {});
}

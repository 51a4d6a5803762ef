// "Type it": a section's chords and melody as text, which are saved together.

import { isEdited, openDialog, sendForm } from "../forms.js";
import { on } from "../ui.js";
import { byId, edit, hasOthers, inTurn, section } from "./section.js";

const form = byId("typing-form");
const { chart, melody, section: where } = form.elements;

on("click", "#show-typing", () => {
  const { id, name, kind, chords, melody: tune } = section();
  if (where.options[0]?.value !== id) {
    where.replaceChildren(new Option(`In ${name}`, id), new Option(`In every ${kind}`, kind));
  }
  where.hidden = !hasOthers();
  openDialog(byId("typing"), { section: id, chart: chords.join(" | "), melody: tune });
});

on("submit", "#typing-form", (_, event) => {
  event.preventDefault();
  const typed = [chart, melody].filter(isEdited);
  const isCopied = !typed.length && isEdited(where);
  const fields = { section: where.value };
  for (const field of isCopied ? [chart, melody] : typed) fields[field.name] = field.value;
  sendForm(form, event.submitter, () => inTurn(() => edit("set_typed", fields)));
});

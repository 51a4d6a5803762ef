// The form: a block for each section, to choose and to drag, and the section's own buttons.

import { revert, saving, showStored } from "../forms.js";
import { state } from "../page.js";
import { drag, h, icon, on } from "../ui.js";
import { byId, edit, inTurn, onSection, place, redraw, section, show } from "./section.js";
import { jump } from "./transport.js";

let drawnPlace;

function draw() {
  redraw(byId("form"), state.sections.map(block));
  const [strip, current] = [byId("form"), byId("form").children[place]];
  strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
  byId("section-name").textContent = section().name;
  showStored(byId("bars"), section().bars);
  if (drawnPlace !== place) revert(byId("bars"));
  drawnPlace = place;
  byId("remove").disabled = state.sections.length === 1;
  byId("earlier").disabled = place === 0;
  byId("later").disabled = place === state.sections.length - 1;
}

function block(each, at) {
  const button = h(
    "button",
    {
      "data-key": at,
      "data-kind": each.kind,
      "aria-current": at === place && "true",
      onclick: () => jump(at),
      onpointerdown: (press) => dragBlock(press, at),
    },
    h("b", {}, each.name),
    h("small", {}, `${each.bars} bars`, each.locked.length > 0 && icon("lock")),
  );
  return h("li", { style: `flex-grow: ${Math.sqrt(each.bars)}` }, button);
}

function dragBlock(press, from) {
  const [button, items] = [press.currentTarget, [...byId("form").children]];
  const boxes = items.map((item) => item.getBoundingClientRect());
  let to = from;
  drag(button, press, {
    move(dx, _, event) {
      to = Math.max(
        0,
        boxes.findLastIndex((box) => box.left < event.clientX),
      );
      button.style.translate = `${dx}px -0.2rem`;
      items.forEach((item, at) => {
        const side = at === from ? 0 : (at < from && at >= to) - (at > from && at <= to);
        item.style.translate = `${side * boxes[from].width}px`;
      });
    },
    drop: () => moveSection(from, to),
    cancel: draw,
  });
}

/**
 * Edit the form, and then show the section at `after`. Sections are numbered anew by such an edit,
 * so nothing in them can be tapped until it is answered.
 */
async function editForm(name, fields, after) {
  const song = document.querySelector(".song");
  if (song.classList.contains("reforming")) return;
  song.classList.add("reforming");
  const done = await inTurn(() => edit(name, fields));
  song.classList.remove("reforming");
  show(done ? after : place);
}

function moveSection(from, to) {
  if (from === to) draw();
  else editForm("move_section", { place: from, to }, to);
}

on("click", "#earlier", () => moveSection(place, place - 1));
on("click", "#later", () => moveSection(place, place + 1));
on("click", "#remove", () => editForm("remove_section", { place }, place));
on("click", "[data-add]", ({ dataset }) =>
  editForm("add_section", { place: place + 1, kind: dataset.add }, place + 1),
);

function resize(fields) {
  const sent = inTurn(() => edit("resize_section", fields, { retry: () => resize(fields) }));
  if (fields.place === place) saving([byId("bars")], sent);
}
on("change", "#bars", ({ value }) => resize({ place: drawnPlace, bars: value }));

onSection(draw);

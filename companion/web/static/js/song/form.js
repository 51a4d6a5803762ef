// The form: a block for each section, to choose and to drag, and the section's own buttons.

import { state } from "../page.js";
import { drag, h, icon, on } from "../ui.js";
import { byId, edit, inTurn, onSection, place, redraw, section, show } from "./section.js";
import { jump } from "./transport.js";

function draw() {
  redraw(byId("form"), state.sections.map(block));
  const [strip, current] = [byId("form"), byId("form").children[place]];
  strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
  byId("section-name").textContent = section().name;
  byId("bars").value = section().bars;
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
    drop: () => inTurn(() => moveSection(from, to)),
    cancel: draw,
  });
}

async function moveSection(from, to) {
  const moved = from !== to && (await edit("move_section", { place: from, to }));
  show(moved ? to : place);
}

on("click", "#earlier", () => inTurn(() => moveSection(place, place - 1)));
on("click", "#later", () => inTurn(() => moveSection(place, place + 1)));
on("click", "#remove", () => inTurn(() => edit("remove_section", { place })));
on("change", "#bars", ({ value }) =>
  inTurn(async () => (await edit("resize_section", { place, bars: value })) ?? draw()),
);
on("click", "[data-add]", ({ dataset }) =>
  inTurn(async () => {
    const after = place + 1;
    if (await edit("add_section", { place: after, kind: dataset.add })) show(after);
  }),
);

on("click", "#show-typing", () => {
  const { id, name, kind, chords, melody } = section();
  const dialog = byId("typing");
  dialog.querySelector("[name=chart]").value = chords.join(" | ");
  dialog.querySelector("[name=melody]").value = melody;
  const hasOthers = state.sections.some((other) => other.kind === kind && other.id !== id);
  for (const where of dialog.querySelectorAll("select")) {
    where.replaceChildren(new Option(`In ${name}`, id), new Option(`In every ${kind}`, kind));
    where.hidden = !hasOthers;
  }
  dialog.showModal();
});

onSection(draw);

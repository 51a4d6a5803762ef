// A turn: sending its moves, and putting the dice on their columns by drag, tap or key.

import { sendForm } from "../forms.js";
import { act, onState, state } from "../page.js";
import { announce, drag, on } from "../ui.js";

const diceKey = `real-dice ${document.body.dataset.base}`;
const hasRealDice = () => JSON.parse(localStorage.getItem(diceKey)) ?? state.real_dice;

async function play(move, fields = {}) {
  const answer = await act("play", { move, real_dice: hasRealDice(), ...fields });
  const ask = document.getElementById("ask");
  ask?.focus({ preventScroll: true });
  if (answer)
    document.getElementById("side")?.firstElementChild.scrollIntoView({ block: "nearest" });
  return answer;
}

function onSubmit(selector, listener) {
  on("submit", selector, (form, event) => {
    event.preventDefault();
    sendForm(form, event.submitter, (values) => listener(values, form));
  });
}

on("click", "[data-move]", (button) => {
  const { move } = button.dataset;
  if ("seeded" in button.dataset) play(move, { real_dice: false });
  else if (move.startsWith("polish"))
    play(move, { words: document.getElementById("polish-note").value });
  else play(move);
});
onSubmit("[data-moves]", ({ move, words }) => play(move, { words }));
onSubmit("[data-shifting]", ({ shift, pay }) => play(`shift ${shift} ${pay}`));
onSubmit("[data-dice]", (dice, form) =>
  play(`${form.dataset.dice} ${Object.values(dice).join(" ")}`, { real_dice: true }),
);
onSubmit("[data-placing]", (_, form) => play(`place ${columnsOf(form).join(" ")}`));
on("change", "#real-dice", (box) => localStorage.setItem(diceKey, box.checked));

onState((now, before) => {
  const box = document.getElementById("real-dice");
  if (box) box.checked = hasRealDice();
  if (before && now.announce !== before.announce) announce(now.announce);
});

const diceOf = (form) => [0, 1].map((n) => form.querySelector(`[data-die="${n}"]`));
const columnsOf = (form) => diceOf(form).map((die) => die.closest("[data-column]")?.dataset.column);

function select(die) {
  for (const each of diceOf(die.form)) each.setAttribute("aria-pressed", each === die);
}

/** A die that is there already goes where this one came from. */
function put(die, column) {
  const { form, parentElement: from } = die;
  const other = diceOf(form).find((each) => each !== die);
  const spot = column.querySelector(".spot");
  if (spot.contains(other)) from.prepend(other);
  spot.append(die);
  for (const each of [die, other]) each.classList.remove("rolling");
  for (const each of form.querySelectorAll("[data-column]")) {
    const face = each.querySelector(".die")?.dataset.face;
    for (const meaning of each.querySelectorAll("[data-face-of]")) {
      meaning.classList.toggle("passed-over", Boolean(face) && meaning.dataset.faceOf !== face);
    }
  }
  select(other.closest("[data-tray]") ? other : die);
  form.querySelector(".primary").disabled = !columnsOf(form).every(Boolean);
  announce(`${die.dataset.face} on ${column.dataset.column}`);
}

document.addEventListener("click", ({ target }) => {
  const die = target.closest("[data-die]");
  const column = target.closest("[data-column]");
  if (die) select(die);
  else if (column) put(column.closest("form").querySelector('[aria-pressed="true"]'), column);
});

on("pointerdown", "[data-die]", (die, press) => {
  const columns = [...die.form.querySelectorAll("[data-column]")];
  let over;
  const hold = (translate, column) => {
    [die.style.translate, over] = [translate, column];
    for (const each of columns) each.classList.toggle("dropping", each === over);
  };
  drag(die, press, {
    move(dx, dy, { clientX, clientY }) {
      const under = document.elementsFromPoint(clientX, clientY);
      hold(
        `${dx}px ${dy}px`,
        columns.find((each) => under.includes(each) && !each.contains(die)),
      );
    },
    drop() {
      if (over) put(die, over);
      hold("");
    },
    cancel: () => hold(""),
  });
});

// Files that are dropped on Home or chosen there. Each is taken, or is listed with the reason why not.

import { openDialog } from "../forms.js";
import { refresh, upload } from "../page.js";
import { h, on, onDrop, toast } from "../ui.js";

const dialog = document.getElementById("dropped");
const list = document.getElementById("dropped-files");
const demoEndings = list.dataset.demoEndings.split(" ");
const fewestForAnAlbum = Number(list.dataset.fewestForAnAlbum);

/** The files that are not in yet: `{ file, why }` they were refused, and whether `isOnItsWay`. */
let files = [];

const isDemo = ({ file }) => demoEndings.some((end) => file.name.toLowerCase().endsWith(end));
const undecided = () => files.filter((each) => isDemo(each) && !each.isOnItsWay);

function line({ file, why, isOnItsWay }) {
  const state = isOnItsWay ? "On its way" : why && `Not taken. ${why}`;
  const note = state && h("small", { class: isOnItsWay ? "muted" : "refused" }, state);
  return h("li", {}, h("p", {}, h("bdi", {}, file.name), note));
}

function draw() {
  const count = undecided().length;
  list.replaceChildren(...files.map(line));
  dialog.querySelector(".offers").hidden = !count;
  dialog.querySelector("#bring-album").hidden = count < fewestForAnAlbum;
  for (const text of dialog.querySelectorAll("[data-one]")) {
    text.textContent = count > 1 ? text.dataset.many : text.dataset.one;
  }
  if (!files.length) dialog.close();
  else if (files.some((each) => !each.isOnItsWay) && !dialog.open) dialog.showModal();
}

/** Send files one by one. A file that came alone is opened. */
async function bring(chosen, make) {
  const stay = files.length > 1 ? "yes" : null;
  const label = make === "song" ? "Writing it down" : "Bringing it in";
  for (const each of chosen) each.isOnItsWay = true;
  draw();
  let taken = 0;
  for (const each of chosen) {
    const refused = (why) => Object.assign(each, { why });
    if (await upload("/bring", each.file, { make, stay }, { label, refused })) {
      files = files.filter((other) => other !== each);
      taken++;
    }
    each.isOnItsWay = false;
    draw();
  }
  if (stay && taken) {
    toast(`Brought in ${taken} ${taken > 1 ? "files" : "file"}.`, "good");
    refresh();
  }
}

/** With no `make`, recordings and MIDI files wait for the choice of what to make of them. */
function take(dropped, make) {
  const added = dropped.map((file) => ({ file }));
  files.push(...added);
  bring(make ? added : added.filter((each) => !isDemo(each)), make);
}

onDrop(document.body, (...dropped) => take(dropped));
on("change", "input[data-make]", (input) => {
  take([...input.files], input.dataset.make);
  input.value = "";
});
on("click", "[data-bring]", (button) => bring(undecided(), button.dataset.bring));
on("click", "#bring-album", () => {
  const [demos, form] = [new DataTransfer(), document.getElementById("new-album")];
  const chosen = undecided();
  for (const { file } of chosen) demos.items.add(file);
  files = files.filter((each) => !chosen.includes(each));
  draw();
  openDialog(form);
  form.querySelector("[type=file]").files = demos.files;
});
dialog.addEventListener("close", () => {
  if (!dialog.open) files = files.filter((each) => each.isOnItsWay);
});

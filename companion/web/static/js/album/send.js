// Sending a form with its files: each goes up whole first, and then one action takes them all.

import { sendForm } from "../forms.js";
import { act, upload } from "../page.js";
import { toast } from "../ui.js";

const underWay = new Set();

/** Resolves to the action's answer, or to null if any part failed, when nothing has changed. */
export async function sendWithFiles(form, uploadAction, action) {
  const { card, song } = form.elements;
  const subject = `${action} ${(card ?? song)?.value}`;
  if (underWay.has(subject)) {
    toast("That is still being sent. Wait for it, or stop it first.");
    return null;
  }
  const files = [...form.querySelector("[type=file]").files];
  underWay.add(subject);
  try {
    return await sendForm(form, null, async (values) => {
      const uploads = [];
      for (const file of files) {
        const sent = await upload(uploadAction, file);
        if (!sent) return null;
        uploads.push(sent.upload);
      }
      return act(action, { ...values, uploads: uploads.join(" ") }, { queue: true });
    });
  } finally {
    underWay.delete(subject);
  }
}

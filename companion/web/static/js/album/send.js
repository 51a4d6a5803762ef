// Sending a form with its files: each goes up whole first, and then one action takes them all.

import { act, upload } from "../page.js";

/** Resolves to the action's answer, or to null if any part failed, when nothing has changed. */
export async function sendWithFiles(form, uploadAction, action) {
  if (form.hasAttribute("aria-busy")) return null;
  form.setAttribute("aria-busy", "true");
  try {
    const uploads = [];
    for (const file of form.querySelector("[type=file]").files) {
      const sent = await upload(uploadAction, file);
      if (!sent) return null;
      uploads.push(sent.upload);
    }
    const fields = Object.fromEntries(new FormData(form));
    return await act(action, { ...fields, uploads: uploads.join(" ") });
  } finally {
    form.removeAttribute("aria-busy");
  }
}

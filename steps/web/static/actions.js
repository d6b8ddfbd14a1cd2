// A form or a button with `data-api` calls the JSON API. The form hears "answered" when the answer
// arrives.

import { agree, askName, patiently, report, toast } from "./dialogs.js";
import { one } from "./dom.js";
import { refresh } from "./live.js";
import { OFFLINE, request } from "./requests.js";

async function act(form, button) {
  const { api, confirm, then, signed } = { ...form.dataset, ...button.dataset };
  const extra = signed === undefined ? {} : { by: localStorage.editor };
  if (signed === "" && !(extra.by ??= await askName())) return; // "optional" does not ask.
  if (confirm && !(await agree(confirm, button.firstChild.textContent))) return;
  const [method, path] = api.split(" ");
  one("[data-toast]").hidePopover(); // An earlier failure must not look like this one's.
  button.disabled = true;
  try {
    const response = await patiently(fetch(path, request(method, form, extra)));
    const answer = await response.json().catch(() => ({ message: response.statusText }));
    button.disabled = response.ok;
    form.dispatchEvent(new CustomEvent("answered", { bubbles: true, detail: { response, answer } }));
    if (response.ok && then) {
      sessionStorage.answer = JSON.stringify({ message: answer.message, advice: answer.advice, ok: answer.ok });
      location.href = then.replace(/\{(\w+)\}/g, (_, field) => encodeURIComponent(answer[field]));
      return;
    }
    if (response.ok && answer.ok !== false) form.reset();
    if (response.ok || (response.status === 409 && form.elements.plan)) await refresh(true);
    report(answer, !response.ok || answer.ok === false);
  } catch {
    toast(OFFLINE, true);
  }
  button.disabled = false;
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.api || event.submitter?.dataset.api) {
    event.preventDefault();
    act(form, event.submitter);
  }
});

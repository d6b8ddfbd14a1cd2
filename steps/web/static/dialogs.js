// What the page says and asks: the toast, a question, and the editor's name.

import { home, one } from "./dom.js";

let toastTimer;
export function toast(message, bad = false, buttons = []) {
  const box = one("[data-toast]");
  const parts = message.split("`").map((text, index) =>
    index % 2 ? Object.assign(document.createElement("code"), { textContent: text }) : text);
  (one("dialog[open]") ?? document.body).append(box); // Behind a dialog it could not be dismissed.
  const links = buttons.map(({ label, path }) =>
    Object.assign(document.createElement("a"), { className: "button small remedy", textContent: label, href: home + path }));
  box.replaceChildren(...parts, ...links);
  box.classList.toggle("bad", bad);
  box.showPopover();
  clearTimeout(toastTimer);
  if (!bad && !links.length) toastTimer = setTimeout(() => box.hidePopover(), 3000 + 40 * message.length);
}

// Says that a request is under way, once it has become slow.
export async function patiently(request) {
  let seconds = 0;
  const timer = setInterval(() => toast(`Still working (${(seconds += 2)} s)`), 2000);
  try {
    return await request;
  } finally {
    clearInterval(timer);
    if (seconds) one("[data-toast]").hidePopover();
  }
}

// An answer of the API, in the dashboard's own words where it has a remedy.
export const report = ({ message, advice, ok }, bad = ok === false) => toast(advice?.text ?? message, bad, advice?.buttons);

export function ask(name) {
  const dialog = one(`[data-dialog="${name}"]`);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

export async function askName() {
  const field = one("[name=editor]");
  field.value = localStorage.editor ?? "";
  if (await ask("name")) one("[data-editor]").textContent = localStorage.editor = field.value.trim();
  return localStorage.editor;
}

export function agree(question, yes) {
  one("[data-question]").textContent = question;
  one("[data-dialog=confirm] [value=yes]").textContent = yes;
  return ask("confirm");
}

addEventListener("click", ({ target }) => {
  const opens = target.closest("[data-open]")?.dataset.open;
  if (opens) opens === "name" ? askName() : ask(opens);
  if (target.closest("[data-close]")) target.closest("dialog").close();
  target.closest("[data-toast]")?.hidePopover();
});

one("[data-editor]").textContent = localStorage.editor ?? "Your name";
if (sessionStorage.answer) report(JSON.parse(sessionStorage.answer));
delete sessionStorage.answer;
if (location.hash === "#add" && one("[data-dialog=add]")) ask("add");

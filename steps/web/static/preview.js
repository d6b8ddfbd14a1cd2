// A form with `data-preview` first shows what it would do. The button that does it comes with that
// preview, and goes with it when the form changes.

import { patiently, report, toast } from "./dialogs.js";
import { all, one } from "./dom.js";
import { OFFLINE, request } from "./requests.js";

const form = one("[data-preview]");
const holder = one("[data-previewed]");
const blank = holder?.innerHTML;
const atOnce = form?.matches("[data-previews-at-once]");
let latest = 0;
let unsaved = false;

function drop() {
  latest++;
  holder.innerHTML = blank;
  holder.ariaBusy = "false";
}

async function preview() {
  const number = ++latest;
  const sent = request("POST", form);
  one("[data-toast]").hidePopover();
  holder.ariaBusy = "true";
  for (const button of all("button", holder)) button.disabled = true;
  try {
    const response = await patiently(fetch(form.dataset.preview, sent));
    const text = await response.text();
    if (number !== latest) return;
    const focused = document.activeElement.dataset.choice;
    drop();
    if (!response.ok) return report(JSON.parse(text), true);
    holder.innerHTML = text;
    all("[data-choice]", holder).find((field) => field.dataset.choice === focused)?.focus();
    if (!atOnce) holder.scrollIntoView({ block: "nearest" });
  } catch {
    drop();
    toast(OFFLINE, true);
  }
}

form?.addEventListener("submit", (event) => {
  if (event.submitter?.dataset.api) return;
  event.preventDefault();
  preview();
});

form?.addEventListener("input", ({ target }) => {
  unsaved = !atOnce;
  if (!atOnce || target.type === "file") drop(); // Another file has other columns.
  if (atOnce && form.checkValidity()) preview();
});

form?.addEventListener("answered", ({ detail: { response } }) => {
  unsaved &&= !response.ok;
  if (response.status === 409) drop();
});

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

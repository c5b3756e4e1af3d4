// Test mode: rate extractors, and teach a field by a click in the preview.
import { all, call, on, one, redraw, refresh, tableRow } from "./actions.js";
import { whenShown } from "./preview.js";

const page_id = Number(one("[data-page-id]").dataset.pageId);
const form = one("#teach form");
const save = one("#save");
// Opened from a doubtful value, the field is known, and the click that chooses its value also saves it.
const doubted = form.dataset.doubted;
let node = null;

async function rate(button) {
  const { extractor } = button.closest("[data-extractor]").dataset;
  const good = button.ariaPressed === "true" ? null : button.dataset.good === "true";
  if (await call("POST", "/api/ratings", { page_id, extractor, good })) await refresh("#rates", `[data-extractor="${CSS.escape(extractor)}"] header`);
}

const example = () => ({ page_id, name: form.elements.name.value, value: form.elements.value.value, node });

function forgetTrial() {
  save.hidden = one("#trial").parentElement.hidden = true;
}

// A click takes an element's text, less a label that opens it. A selection is taken as it is.
function choose(event, shown) {
  event.preventDefault();
  const selection = shown.getSelection();
  const holder = selection.isCollapsed ? event.target : selection.getRangeAt(0).commonAncestorContainer;
  const element = (holder.closest ? holder : holder.parentElement).closest("[data-node]");
  const text = selection.toString().trim() || element?.innerText.trim().replace(/^\p{L}[^:：\n]{0,40}(?::\s|：)\s*(?=\S)/u, "");
  if (!text) return;
  all("[data-chosen]", shown).forEach((other) => other.removeAttribute("data-chosen"));
  element.setAttribute("data-chosen", "");
  node = Number(element.dataset.node);
  form.elements.value.value = text.replace(/\s+/g, " ");
  forgetTrial();
  if (doubted && form.elements.name.value === doubted) save.click();
  else form.elements.name.focus();
}

on(form, async () => {
  const trial = await call("POST", "/api/fields/try", example());
  if (!trial) return;
  one("#trial tbody").replaceChildren(...trial.pages.map((page) => tableRow(page.value ?? "nothing", page.was, page.title ?? page.url)));
  save.hidden = one("#trial").parentElement.hidden = false;
});
on(save, async () => {
  const answer = await call("POST", "/api/fields", example());
  if (answer) redraw(`Saved. Crawls of this site now read ${example().name}.`);
});
on(one("#confirm"), async ({ value }) => {
  if (await call("POST", "/api/fields", { page_id, name: doubted, value })) redraw("Confirmed. The shop's other pages follow.");
});
form.addEventListener("input", forgetTrial);
all(".rate").forEach((button) => on(button, rate));
whenShown((shown) => shown.addEventListener("click", (event) => choose(event, shown)));

// What the teaching screens share: calling the API, and saying what came of it.
import { patch } from "../patch.js";

export const one = (selector) => document.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const listed = (text, separator) => text.split(separator).map((part) => part.trim()).filter(Boolean);

const SHOWN_FOR = 8000;
const KEPT_OUTCOME = "caes-outcome";
let hiding, following;

function show(selector, message) {
  Object.assign(one(selector), { textContent: message, hidden: !message });
}

export function say(message) {
  show("#outcome", message);
  clearTimeout(hiding);
  hiding = setTimeout(show, SHOWN_FOR, "#outcome", "");
}

// Returns the answer or, having shown the cause, null.
export async function call(method, path, body) {
  const json = typeof body === "string" ? body : JSON.stringify(body);
  const request = { method, headers: { "Content-Type": "application/json" }, body: json };
  const response = await fetch(new URL(path, location.origin), request).catch(() => null);
  const answer = await response?.json().catch(() => ({}));
  if (response?.ok) {
    show("#failure", "");
    return answer;
  }
  show("#outcome", "");
  const fault = answer?.detail?.[0], place = fault?.loc?.length > 2 ? `${fault.loc.slice(1).join(".")}: ` : "";
  show("#failure", (fault?.msg && place + fault.msg) ?? answer?.detail ?? "The server does not answer. Is it still running?");
  return null;
}

// The screen is drawn again by a plain request, so reloading it never repeats the action.
export function redraw(message) {
  sessionStorage.setItem(KEPT_OUTCOME, message);
  location.reload();
}

// Runs an action for each press of a button, or each submission of a form, and for none while one is running.
export function on(control, action) {
  let running = false;
  control?.addEventListener(control.matches("form") ? "submit" : "click", async (event) => {
    event.preventDefault();
    if (running) return;
    running = control.ariaBusy = true;
    await action(control).finally(() => (running = control.ariaBusy = false));
  });
}

export function tableRow(...texts) {
  const row = document.createElement("tr");
  texts.forEach((text) => (row.insertCell().textContent = text ?? ""));
  return row;
}

// Draws these parts of the screen again, and leaves the rest and the focus alone.
export async function refresh(...selectors) {
  const response = await fetch(location.origin + location.pathname).catch(() => null);
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const selector of selectors) if (one(selector) && fresh.querySelector(selector)) patch(one(selector), fresh.querySelector(selector));
}

// Counts down the stored pages that a lesson has yet to reach, and then shows the new counts.
export async function followStale() {
  const response = await fetch(new URL("/api/reanalysis", location.origin)).catch(() => null);
  const left = response?.ok ? (await response.json()).pages_left : 0;
  if (!left && !one("#stale").hidden) refresh("table#fields", "table#entities");
  show("#stale", left ? `Older stored pages that are still being analysed again: ${left.toLocaleString("en")}. You can go on meanwhile.` : "");
  clearTimeout(following);
  if (left) following = setTimeout(followStale, 2000);
}

for (const button of all("[data-remove]")) {
  on(button, async () => {
    if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
    const answer = await call("DELETE", button.dataset.remove);
    const others = answer?.patterns || answer?.corrections ? ` Its patterns (${answer.patterns}) and corrections (${answer.corrections}) went with it.` : "";
    if (answer) redraw(`Removed.${others}`);
  });
}

one("[data-import]")?.addEventListener("change", async ({ target }) => {
  const [file] = target.files, counts = await call("POST", "/api/lessons", await file.text());
  if (!counts) show("#failure", `${file.name} was not imported. It should be a file that an Export button here has saved. ${one("#failure").textContent}`);
  target.value = "";
  const parts = Object.entries(counts ?? {}).filter(([, count]) => count);
  if (counts) redraw(`Imported: ${parts.map((part) => part.join(" ")).join(", ") || "nothing"}.`);
});

say(sessionStorage.getItem(KEPT_OUTCOME) ?? "");
sessionStorage.removeItem(KEPT_OUTCOME);
followStale();

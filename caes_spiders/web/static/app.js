// The pages are drawn by the server. This keeps a running crawl's page fresh, and sends ratings and labels.
const one = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function trouble(message) {
  Object.assign(one("#trouble"), { textContent: message, hidden: !message });
}

async function ask(path, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(new URL(path, location.origin), options).catch(() => null);
  if (response?.ok) {
    trouble("");
    return response;
  }
  const detail = await response?.json().then((answer) => answer.detail, () => null);
  trouble(detail?.[0]?.msg ?? detail ?? "The server does not answer. Is `caes serve` still running?");
  return null;
}

async function refreshConsole() {
  const box = one("#console"), response = box.open && (await ask(box.dataset.source));
  if (!response) return;
  const lines = box.querySelector("pre");
  lines.textContent = await response.text();
  lines.scrollTop = lines.scrollHeight;
}

async function followRun(results) {
  for (let shown = ""; one("[data-active]"); await refreshConsole()) {
    await new Promise((wake) => setTimeout(wake, 1000));
    const html = await (await ask(results.dataset.source))?.text();
    if (!html || html === shown) continue;
    const opened = all("details[open]", results).map((box) => box.id);
    results.innerHTML = shown = html;
    opened.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
  }
}

async function rate(button, page_id) {
  const card = button.closest("[data-extractor]"), undone = button.ariaPressed === "true";
  const good = undone ? null : button.dataset.good === "true";
  const response = await ask("/api/ratings", { page_id, extractor: card.dataset.extractor, good });
  if (!response) return;
  const { rates } = await response.json();
  for (const cell of all("#rates td")) {
    const value = rates[cell.dataset.type][cell.dataset.extractor];
    cell.textContent = value.toFixed(2);
    cell.classList.toggle("runs", value >= 0.4);
  }
  all(".rate", card).forEach((other) => (other.ariaPressed = other === button && !undone));
}

const page = one("[data-page]"), page_id = Number(page?.dataset.page);

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("button");
  if (button?.matches(".rate")) await rate(button, page_id);
  if (button?.matches("[data-back]")) history.back();
  const labelled = button?.matches(".bar") && (await ask("/api/labels", { page_id, page_type: button.dataset.type }));
  if (labelled || button?.matches("[data-skip]")) location.assign(page.dataset.following);
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("#topic") && ["Enter", "Escape"].includes(event.key)) event.target.blur();
  const control = all("[data-key]").find((one) => one.dataset.key === event.key);
  if (!control || event.target.matches("input, select")) return;
  event.preventDefault();
  control.matches("select") ? control.focus() : control.click();
});
one("#topic")?.addEventListener("change", ({ target }) => ask("/api/labels", { page_id, topic: target.value || null }));
one("[data-busy]")?.addEventListener("submit", ({ target }) => {
  Object.assign(target.querySelector("button"), { textContent: target.dataset.busy, disabled: true });
});
one("#console")?.addEventListener("toggle", refreshConsole);
if (one("#results")) followRun(one("#results"));

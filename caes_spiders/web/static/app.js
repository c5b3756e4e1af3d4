// The pages are drawn by the server. This keeps a running crawl's page fresh.
const one = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function trouble(message) {
  Object.assign(one("#trouble"), { textContent: message, hidden: !message });
}

async function ask(path) {
  const response = await fetch(new URL(path, location.origin)).catch(() => null);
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

document.addEventListener("click", ({ target }) => target.closest("[data-back]") && history.back());
one("#console")?.addEventListener("toggle", refreshConsole);
if (one("#results")) followRun(one("#results"));

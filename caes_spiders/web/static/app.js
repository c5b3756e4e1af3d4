// The server draws the screens. This keeps a part of one fresh without redrawing it, and guards the forms.
//   data-in-place  on a part: its links and filters to the same screen update it, and leave the focus alone
//   data-live      on that part: it is asked for again and again, for as long as it keeps the attribute
//   data-confirm   on a form: a question to ask first
//   data-copy      on a button: it copies the text of the `pre` in its card; with data-save, it saves that as a file
//   data-waiting   on a form: what to say until the answer comes
import { patch } from "./patch.js";

const INTERVAL = 1000, TYPING_PAUSE = 250, DOUBLE_CLICK = 600, NOTICE = 3000;
const one = (selector) => document.querySelector(selector);
const pause = (time) => new Promise((wake) => setTimeout(wake, time));
const part = one("[data-in-place]");
let latest = 0, isPressed = false, typing;

async function ask(path) {
  // The page's own URL may hold a login, which fetch refuses.
  const response = await fetch(new URL(path, location.origin)).catch(() => null);
  const trouble = response ? `The server answered with an error (${response.status}).` : "The server does not answer. Is it still running?";
  Object.assign(one("#trouble"), { textContent: response?.ok ? "" : trouble, hidden: Boolean(response?.ok) });
  return response?.ok ? response.text() : null;
}

async function refresh() {
  const turn = ++latest, html = await ask(part.dataset.inPlace || location.pathname + location.search);
  // What moves between press and release would swallow the click.
  while (isPressed) await pause(50);
  if (html && turn === latest) patch(part, new DOMParser().parseFromString(html, "text/html").getElementById(part.id));
}

async function refreshConsole() {
  const box = one("#console"), text = box?.open && (await ask(box.dataset.source));
  const lines = box?.querySelector("pre");
  if (!text || text === lines.textContent) return;
  const isAtEnd = lines.scrollTop + lines.clientHeight >= lines.scrollHeight - 1;
  lines.textContent = text;
  if (isAtEnd) lines.scrollTop = lines.scrollHeight;
}

async function follow() {
  while (part.matches("[data-live]")) {
    await pause(INTERVAL);
    if (!document.hidden) await refresh().then(refreshConsole);
  }
}

function go(search) {
  history.replaceState(null, "", location.origin + location.pathname + search);
  return refresh();
}

const filterBy = (form) => go(`?${new URLSearchParams(new FormData(form))}`);

part?.addEventListener("click", async (event) => {
  const link = event.target.closest('a[href^="?"]'), section = link?.closest("section");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await go(link.search);
  if (section?.getBoundingClientRect().top < 0) section.scrollIntoView();
});

part?.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  if (target.form?.method === "get") typing = setTimeout(filterBy, TYPING_PAUSE, target.form);
});

document.addEventListener("submit", (event) => {
  const form = event.target, { confirm: question, waiting } = form.dataset;
  const isRepeated = form.method === "post" && event.timeStamp - form.sentAt < DOUBLE_CLICK;
  if (isRepeated || (question && !confirm(question))) return event.preventDefault();
  form.sentAt = event.timeStamp;
  // A download leaves the screen as it is, so nothing would take the message away.
  const isDownload = event.submitter?.name === "download" || form.elements.format?.value;
  if (waiting) form.querySelector("[role=status]").textContent = isDownload ? "The download begins when it is ready." : waiting;
  if (form.method === "get" && part?.contains(form)) {
    event.preventDefault();
    filterBy(form);
  }
});

for (const name of ["pointerdown", "pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(name, () => (isPressed = name === "pointerdown"));
}
async function copy(button) {
  const text = button.closest(".card").querySelector("pre"), { save } = button.dataset;
  if (save) return Object.assign(document.createElement("a"), { download: save, href: URL.createObjectURL(new Blob([text.textContent])) }).click();
  // Without TLS there is no clipboard, and the selection is left to the user.
  if (!navigator.clipboard) return getSelection().selectAllChildren(text);
  await navigator.clipboard.writeText(text.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), NOTICE);
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copy(target);
  if (target.closest("[data-back]")) history.back();
  if (!target.closest(".more")) one(".more")?.removeAttribute("open");
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && one(".more")?.removeAttribute("open"));
one("#console")?.addEventListener("toggle", refreshConsole);
if (part) follow();

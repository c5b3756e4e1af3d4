// Keeps the list of watches fresh, and asks before one is removed. The list is redrawn only when it has changed.
{
  const INTERVAL = 2000;
  const list = document.querySelector("#watches");

  async function refresh() {
    const response = document.hidden ? null : await fetch("/watches").catch(() => null);
    if (!response?.ok) return;
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#watches");
    if (fresh.innerHTML === list.innerHTML) return;
    const focused = list.contains(document.activeElement) && document.activeElement.id;
    list.replaceChildren(...fresh.childNodes);
    if (focused) document.getElementById(focused)?.focus();
  }

  list.addEventListener("submit", (event) => {
    const question = event.target.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  });
  setInterval(refresh, INTERVAL);
}

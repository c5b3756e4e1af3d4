// The preview runs no script of its own. The screen around it scrolls it to the content, and listens to it.
import { one } from "./actions.js";

const MARGIN = 24;

// Calls back with the preview's document, once it shows the content.
export function whenShown(listen) {
  const frame = one("#preview");
  const open = () => {
    const shown = frame.contentDocument;
    const start = shown?.querySelector("meta[name=caes-start]");
    if (!start) return;
    let target = shown.querySelector(start.content) ?? shown.body;
    while (!target.getClientRects().length && target.parentElement) target = target.parentElement;
    const { top, left, right } = target.getBoundingClientRect();
    frame.contentWindow.scrollBy(left < 0 || right > frame.clientWidth ? left - MARGIN : 0, top - MARGIN);
    listen(shown);
  };
  const loaded = frame?.contentDocument;
  if (loaded?.readyState === "complete" && loaded.URL !== "about:blank") open();
  else frame?.addEventListener("load", open);
}

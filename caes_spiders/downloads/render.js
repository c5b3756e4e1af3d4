// Runs before a page's own scripts. It counts the work that they have under way, so that a render can end
// when the page is drawn rather than after a fixed wait. page/boxes.py reads what `measure` writes.
(() => {
  const QUIET = 250, LONGEST_TIMER = 4000, MAX_SCROLLS = 20, MAX_ELEMENTS = 200000;
  // With this much text a page is drawn, and its timers are for adverts and slides.
  const DRAWN_LENGTH = 2000;
  const { setTimeout: later, clearTimeout: cancel, fetch: load } = window;
  const send = XMLHttpRequest.prototype.send;
  const timers = new Set();
  let requests = 0;

  window.setTimeout = (task, delay = 0, ...values) => {
    const id = later(task, delay, ...values);
    if (delay <= LONGEST_TIMER) {
      timers.add(id);
      later(() => timers.delete(id), delay);
    }
    return id;
  };
  window.clearTimeout = (id) => { timers.delete(id); cancel(id); };
  window.fetch = (...values) => { requests++; return load(...values).finally(() => requests--); };
  XMLHttpRequest.prototype.send = function (...values) {
    requests++;
    this.addEventListener("loadend", () => requests--, { once: true });
    return send.apply(this, values);
  };

  const textLength = () => document.body?.innerText.length ?? 0;
  const height = () => document.documentElement.scrollHeight;

  async function quiet(end) {
    for (let since = Date.now(), known = textLength(); Date.now() < Math.min(end, since + QUIET); ) {
      await new Promise((wake) => later(wake, 50));
      const length = textLength();
      const waiting = requests || document.readyState !== "complete" || (timers.size && length < DRAWN_LENGTH);
      if (waiting || length !== known) [since, known] = [Date.now(), length];
    }
  }

  function measure() {
    const elements = [...document.querySelectorAll("html, body, body *")].slice(0, MAX_ELEMENTS);
    const boxes = elements.map((element) => {
      const box = element.getBoundingClientRect(), style = getComputedStyle(element);
      const hidden = style.display === "none" || style.visibility !== "visible" || box.right + scrollX < -100;
      const struck = style.textDecorationLine.includes("line-through");
      const place = [box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round);
      return [...place, hidden + 2 * struck].join(" ");
    });
    elements.forEach((element, index) => element.setAttribute("data-caes-box", boxes[index]));
  }

  window.caesSettle = async (patience) => {
    const end = Date.now() + patience;
    await quiet(Date.now() + patience / 2);
    for (let scrolls = 0, known = -1; scrolls < MAX_SCROLLS && textLength() !== known && Date.now() < end; scrolls++) {
      known = textLength();
      if (height() <= innerHeight) break;
      scrollTo({ top: height(), behavior: "instant" });
      await quiet(end);
    }
    scrollTo({ top: 0, behavior: "instant" });
    measure();
  };
})();

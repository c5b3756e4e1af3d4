// Runs before a page's own scripts. It counts the work that they have under way, so that a render can end
// when the page is drawn rather than after a fixed wait. page/boxes.py reads what `measure` writes.
(() => {
  const QUIET = 250, LONGEST_TIMER = 4000, MAX_SCROLLS = 20, MAX_ELEMENTS = 200000;
  // With this much text a page is drawn, and its timers are for adverts and slides.
  const DRAWN_LENGTH = 2000;
  const { setTimeout: later, clearTimeout: cancel, fetch: load } = window;
  const send = XMLHttpRequest.prototype.send;
  const attachShadow = Element.prototype.attachShadow;
  const timers = new Set(), attached = new Set();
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
  Element.prototype.attachShadow = function (...values) {
    const root = attachShadow.apply(this, values);
    attached.add(root);
    return root;
  };

  const shadowRoots = () => [...attached].filter((root) => root.host.isConnected);
  const rootsByHost = () => new Map(shadowRoots().map((root) => [root.host, root]));
  const textLength = () => [document.body, ...shadowRoots().flatMap((root) => [...root.children])]
    .reduce((sum, part) => sum + (part?.localName === "style" ? 0 : part?.innerText?.length ?? 0), 0);
  const height = () => document.documentElement.scrollHeight;

  async function quiet(end) {
    for (let since = Date.now(), known = textLength(); Date.now() < Math.min(end, since + QUIET); ) {
      await new Promise((wake) => later(wake, 50));
      const length = textLength();
      const waiting = requests || document.readyState !== "complete" || (timers.size && length < DRAWN_LENGTH);
      if (waiting || length !== known) [since, known] = [Date.now(), length];
    }
  }

  // The elements and the shadow roots under a node, each after those that hold it.
  function drawnIn(node, selector, found = { elements: [], roots: [] }, byHost = rootsByHost()) {
    for (const element of node.querySelectorAll(selector)) {
      if (found.elements.length >= MAX_ELEMENTS) break;
      found.elements.push(element);
      const root = byHost.get(element) ?? element.shadowRoot;
      if (root) {
        found.roots.push(root);
        drawnIn(root, "*", found, byHost);
      }
    }
    return found;
  }

  // A page's HTML leaves shadow roots out, so each is written into its host in the declarative form.
  function declare(root) {
    const template = document.createElement("template");
    template.setAttribute("shadowrootmode", "open");
    // Copies made in the template's own document run no script of the page's.
    for (const child of root.childNodes) template.content.append(template.content.ownerDocument.importNode(child, true));
    root.host.prepend(template);
  }

  function measure(elements) {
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
    const { elements, roots } = drawnIn(document, "html, body, body *");
    measure(elements);
    roots.reverse().forEach(declare);
  };
})();

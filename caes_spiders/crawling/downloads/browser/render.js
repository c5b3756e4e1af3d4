// Runs before a page's own scripts. It counts the work that they have under way, so that a render can end
// when the page is drawn rather than after a fixed wait. page/boxes.py reads what `measure` writes.
(() => {
  const QUIET = 250, LONGEST_TIMER = 4000, MAX_ELEMENTS = 200000;
  // How long timers are waited for when something is known to be missing.
  const PATIENCE = 2000;
  // A list with more elements would pass the parser's limit on size.
  const MAX_LIST_ELEMENTS = 50000;
  const MAX_BUTTONS = 3, MAX_MISSES = 2, MAX_LABEL_LENGTH = 40;
  // With this much text a page is drawn, and its timers are for adverts and slides.
  const DRAWN_LENGTH = 2000;
  const { setTimeout: later, clearTimeout: cancel, fetch: load } = window;
  const { open, send } = XMLHttpRequest.prototype;
  const attachShadow = Element.prototype.attachShadow;
  const timers = new Set(), attached = new Set(), misses = new WeakMap(), asked = new WeakMap();
  let requests = 0, hasFailed = false, address;
  // Only the site's own failures can have cost a list its items.
  const answered = (url, status) => {
    const isOwn = Object.assign(document.createElement("a"), { href: url }).origin === location.origin;
    if (isOwn) hasFailed ||= !status || status === 429 || status >= 500;
  };

  window.setTimeout = (task, delay = 0, ...values) => {
    const id = later(task, delay, ...values);
    if (delay <= LONGEST_TIMER) {
      timers.add(id);
      later(() => timers.delete(id), delay);
    }
    return id;
  };
  window.clearTimeout = (id) => { timers.delete(id); cancel(id); };
  window.fetch = async (wanted, ...values) => {
    let status = 0;
    requests++;
    try {
      const response = await load(wanted, ...values);
      status = response.status;
      return response;
    } finally {
      requests--;
      answered(wanted?.url ?? wanted, status);
    }
  };
  // A fetch ends with the headers, and its body may come much later.
  for (const name of ["text", "json"]) {
    const read = Response.prototype[name];
    Response.prototype[name] = function () {
      requests++;
      return read.call(this).finally(() => requests--);
    };
  }
  XMLHttpRequest.prototype.open = function (...values) {
    asked.set(this, values[1]);
    return open.apply(this, values);
  };
  XMLHttpRequest.prototype.send = function (...values) {
    requests++;
    this.addEventListener("loadend", () => { requests--; answered(asked.get(this), this.status); }, { once: true });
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

  const pause = (milliseconds) => new Promise((wake) => later(wake, milliseconds));

  const frame = () => Promise.race([new Promise(requestAnimationFrame), pause(1000)]);

  async function quiet(end, isPatient) {
    for (let since = Date.now(), known = textLength(); Date.now() < Math.min(end, since + QUIET); ) {
      await pause(50);
      const length = textLength();
      const waiting = requests || document.readyState !== "complete" || (timers.size && (length < DRAWN_LENGTH || isPatient()));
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

  const isShown = (element) => element.checkVisibility({ visibilityProperty: true }) && !element.disabled;

  // The buttons that may add to a list, the last first. page/more.py looks for the same in plain HTML.
  function moreButtons({ label, name }) {
    const selector = "button, a, input[type=button], [role=button], [class*=more], [id*=more]";
    return [...document.querySelectorAll(selector)].reverse().filter((button) => {
      if (misses.get(button) >= MAX_MISSES || button.closest("footer, aside") || button.querySelector("a, button")) return false;
      const text = (button.textContent || button.value || "").toLowerCase().replace(/[\d\s]+/g, " ").trim();
      const names = `${button.id} ${button.getAttribute("class")}`.toLowerCase();
      return text.length <= MAX_LABEL_LENGTH && (text.match(label) || names.match(name)) && isShown(button);
    });
  }

  // The page's own handlers run, but no link is followed and no form is sent.
  function press(button) {
    const stay = (event) => event.preventDefault();
    addEventListener("submit", stay, true);
    if (button.closest("a[href]")) button.addEventListener("click", stay, { once: true });
    button.click();
  }

  // A screen at a time, as a tall footer would hide the list's end from a jump to the bottom.
  async function scrollDown(screens) {
    const bottom = height();
    for (let top = Math.max(0, bottom - screens * innerHeight); top < bottom; top += 0.8 * innerHeight) {
      scrollTo({ top, behavior: "instant" });
      // A page learns what has come into view only when a frame is drawn.
      await frame();
      await frame();
    }
    dispatchEvent(new Event("scroll"));
  }

  window.caes = {
    async settle({ milliseconds, patient }) {
      const until = patient ? Date.now() + PATIENCE : 0;
      await quiet(Date.now() + milliseconds, () => Date.now() < until);
      address = location.href;
    },

    // Presses "more" or scrolls, once. Returns "grown", "ended", or "cut" where the rest cannot be had.
    async grow({ milliseconds, more }) {
      if (document.querySelectorAll("*").length > MAX_LIST_ELEMENTS) return "cut";
      hasFailed = false;
      const end = Date.now() + milliseconds, known = textLength();
      const grows = async () => {
        // Counted in pauses and not by the clock, so that a busy machine does not cut a list short.
        for (let idle = 0; more && idle < PATIENCE / 50 && Date.now() < end && textLength() <= known; ) {
          await pause(50);
          idle = requests ? 0 : idle + 1;
        }
        await quiet(end, () => false);
        return textLength() > known;
      };
      const fruitless = [];
      for (const button of more ? moreButtons(more).slice(0, MAX_BUTTONS) : []) {
        press(button);
        if (await grows()) {
          for (const other of fruitless) misses.set(other, (misses.get(other) ?? 0) + 1);
          return "grown";
        }
        fruitless.push(button);
      }
      if (more || height() > innerHeight) {
        await scrollDown(more ? 5 : 1);
        if (await grows()) return "grown";
      }
      return more && (hasFailed || (requests && Date.now() >= end)) ? "cut" : "ended";
    },

    finish({ unfinished }) {
      scrollTo({ top: 0, behavior: "instant" });
      // A list often writes its page's number into the URL.
      if (address && location.href !== address) history.replaceState(history.state, "", address);
      document.documentElement.toggleAttribute("data-caes-unfinished", unfinished);
      const { elements, roots } = drawnIn(document, "html, body, body *");
      measure(elements);
      roots.reverse().forEach(declare);
    },
  };
})();

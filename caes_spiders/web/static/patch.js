// Brings an element up to date with the least change, so that focus, typed text and open boxes all stay.

const kindOf = (node) => `${node.nodeName}#${node.getAttribute?.("id") ?? ""}`;

export function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  patchAttributes(shown, fresh);
  patchChildren(shown, fresh);
}

function patchAttributes(shown, fresh) {
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
}

function patchChildren(shown, fresh) {
  const unused = Map.groupBy(shown.childNodes, kindOf);
  const children = [...fresh.childNodes].map((wanted) => {
    const kept = unused.get(kindOf(wanted))?.shift();
    if (kept) patch(kept, wanted);
    return kept ?? wanted;
  });
  for (const node of [...unused.values()].flat()) node.remove();
  // Moving a node takes its focus, so the others are put around the one that has it.
  let next = shown.firstChild;
  for (const child of children) {
    if (child === next || child.contains(document.activeElement)) next = child.nextSibling;
    else shown.insertBefore(child, next);
  }
}

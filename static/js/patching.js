// Brings the page up to date with a fresh copy from the server, touching only what differs, so
// that focus, scrolling and a thumb on other stars are left alone.

/** Returns the films that arrived. Elements for which `spare(current, fresh)` is true stay as they are. */
export function patch(current, fresh, spare) {
  if (current.nodeName !== fresh.nodeName || current.dataset?.film !== fresh.dataset?.film) {
    current.replaceWith(fresh);
    return fresh.dataset?.film ? [fresh] : [];
  }
  if (!(current instanceof Element)) {
    if (current.nodeValue !== fresh.nodeValue) current.nodeValue = fresh.nodeValue;
    return [];
  }
  if (spare(current, fresh)) return [];
  patchAttributes(current, fresh);
  return patchChildren(current, fresh, spare);
}

function patchAttributes(current, fresh) {
  if (current instanceof HTMLDetailsElement) fresh.open = current.open;
  if (current.defaultChecked !== fresh.defaultChecked) current.checked = fresh.defaultChecked;
  for (const name of current.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) current.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (current.getAttribute(name) !== value) current.setAttribute(name, value);
  }
}

function patchChildren(current, fresh, spare) {
  const have = [...current.childNodes];
  const want = [...fresh.childNodes];
  for (const extra of have.slice(want.length)) extra.remove();
  current.append(...want.slice(have.length));
  return have.slice(0, want.length).flatMap((child, index) => patch(child, want[index], spare));
}

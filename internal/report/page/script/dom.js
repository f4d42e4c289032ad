// The only way in which data reaches the document: as text nodes and as the
// values of attributes that the page names itself.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Attributes */

/**
 * Replaces an element's children, leaving out those that are absent.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children
 */
function fill(element, ...children) {
  const isCode = /^(code|pre|mark)$/.test(element.localName) || /^t-/.test(element.getAttribute("class") ?? "");
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child instanceof Node) element.append(child);
    else if (!child && child !== 0) continue;
    else if (element instanceof SVGElement) element.append(visible(String(child)));
    else element.append(directed(String(child), isCode));
  }
  return element;
}

/**
 * A function is a listener, and a name that starts with "--" a CSS property.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes | string} attributes A text is the class.
 */
function dress(element, attributes) {
  const named = typeof attributes === "string" ? { class: attributes || undefined } : attributes;
  for (const [key, value] of Object.entries(named)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value === undefined || value === false) element.removeAttribute(key);
    else if (key.startsWith("--")) element.style.setProperty(key, String(value));
    else element.setAttribute(key, String(value));
  }
  return element;
}

/**
 * Makes an HTML element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes | string} attributes
 * @param {(Child | Child[])[]} children
 */
function h(tag, attributes = "", ...children) {
  return fill(dress(document.createElement(tag), attributes), ...children);
}

/**
 * Makes an SVG element.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function svg(tag, attributes, ...children) {
  const element = /** @type {SVGElement} */ (document.createElementNS(byId("logo").namespaceURI, tag));
  return fill(dress(element, attributes), ...children);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Hides the elements past limit, and returns a button that shows them. So does an "unfold" event on it.
 * @param {string} name It is unique in the page.
 * @param {Element[]} elements
 * @param {number} limit
 */
function foldAfter(name, elements, limit) {
  const rest = elements.slice(limit);
  if (rest.length < 2) return null;
  for (const element of rest) element.setAttribute("hidden", "");
  const unfold = () => {
    for (const element of rest) element.removeAttribute("hidden");
    button.hidden = true;
  };
  const click = () => {
    unfold();
    (rest[0].querySelector("a") ?? dress(/** @type {HTMLElement} */ (rest[0]), { tabindex: -1 })).focus();
  };
  const id = `more-${name.replaceAll(" ", "-")}`;
  const button = h("button", { id, class: "more", click, unfold }, `Show ${number(rest.length)} more`);
  return button;
}

/**
 * A list of which only the start shows at first.
 * @param {string} name
 * @param {Child[]} items
 * @param {number} limit
 */
function foldedList(name, items, limit) {
  const elements = items.map((item) => h("li", "", item));
  return [h("ul", "", elements), foldAfter(name, elements, limit)];
}

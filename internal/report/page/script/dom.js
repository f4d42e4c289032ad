// The only way in which data reaches the document: as text nodes and as the
// values of attributes that the page names itself.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Attributes */

// Control characters, and those that reorder text and so could disguise code.
const HIDDEN_CHARACTERS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** @param {string} text */
function visible(text) {
  return text.replaceAll("\r\n", "\n").replace(HIDDEN_CHARACTERS, (c) => {
    const code = c.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : `‹U+${code.toString(16).toUpperCase().padStart(4, "0")}›`;
  });
}

/**
 * Replaces an element's children, leaving out those that are absent.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children
 */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(visible(String(child)));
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
  for (const [key, value] of Object.entries(typeof attributes === "string" ? { class: attributes || undefined } : attributes)) {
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
 * Hides the elements past limit, and returns a button that shows them.
 * @param {Element[]} elements
 * @param {number} limit
 */
function foldAfter(elements, limit) {
  const rest = elements.slice(limit);
  if (rest.length < 2) return null;
  for (const element of rest) element.setAttribute("hidden", "");
  const button = h("button", "more", `Show ${number(rest.length)} more`);
  button.addEventListener("click", () => {
    for (const element of rest) element.removeAttribute("hidden");
    (rest[0].querySelector("a") ?? dress(/** @type {HTMLElement} */ (rest[0]), { tabindex: -1 })).focus();
    button.remove();
  });
  return button;
}

/**
 * A list of which only the start shows at first.
 * @param {Child[]} items
 * @param {number} limit
 */
function foldedList(items, limit) {
  const elements = items.map((item) => h("li", "", item));
  return [h("ul", "", elements), foldAfter(elements, limit)];
}

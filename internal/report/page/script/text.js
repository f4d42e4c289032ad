// Text that others wrote: its hidden characters, its direction, and its Markdown. The
// first two follow the rules of the Go package plain.

const HIDDEN_CHARACTER = /[^\P{Cc}\n\t]|[\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}\ufff9-\ufffb]/gu;
const DIRECTION_MARK = /[\u200e\u200f\u061c]/;
const JOINER = /[\u200c\u200d]/;

const RIGHT_TO_LEFT = `[${["Arab", "Hebr", "Syrc", "Thaa", "Nkoo", "Adlm"].map((s) => `\\p{sc=${s}}`).join("")}]`;
const RIGHT_TO_LEFT_LETTER = new RegExp(RIGHT_TO_LEFT, "u");
const RIGHT_TO_LEFT_RUN = new RegExp(`(${RIGHT_TO_LEFT}(?:[^\\p{L}"\\n]*${RIGHT_TO_LEFT})*\\p{M}*)`, "u");

/**
 * Reports whether a character only changes how the one before it is drawn, as in Persian and in emoji.
 * @param {string} c @param {string} before
 */
function shapes(c, before) {
  if (before < "\x80" || JOINER.test(before)) return false;
  return JOINER.test(c) || (/\p{Variation_Selector}/u.test(c) && before.search(HIDDEN_CHARACTER) < 0);
}

/**
 * Writes each character that cannot be seen as its code.
 * @param {string} text
 * @param {boolean} keepMarks Direction marks are part of right-to-left prose.
 */
function visible(text, keepMarks = false) {
  return text.replaceAll("\r\n", "\n").replace(HIDDEN_CHARACTER, (c, at, all) => {
    const code = c.codePointAt(0) ?? 0;
    const before = [...all.slice(Math.max(at - 2, 0), at)].at(-1) ?? "";
    if (shapes(c, before) || (keepMarks && DIRECTION_MARK.test(c))) return c;
    if (code < 0x20) return String.fromCharCode(0x2400 + code);
    return `‹U+${code.toString(16).toUpperCase().padStart(4, "0")}›`;
  });
}

/** Counts words, since a comment in any language may start with a name from the code. @param {string} text */
function mostlyRightToLeft(text) {
  if (!RIGHT_TO_LEFT_LETTER.test(text)) return false;
  const words = text.split(/\s+/).filter((word) => /\p{L}/u.test(word));
  return 2 * words.filter((word) => RIGHT_TO_LEFT_LETTER.test(word)).length > words.length;
}

/** Returns right-to-left prose, in which a piece of code still reads from the left. @param {string} text */
function fromTheRight(text) {
  return h("span", "", text.split(/(`[^`\n]+`|\w[\w.]*\(\))/).map((part, i) =>
    (i % 2 ? h("bdi", { dir: "ltr" }, new Text(visible(part))) : new Text(visible(part, true)))));
}

/**
 * Returns a text with its right-to-left parts set apart, so that what is around them stays in place.
 * @param {string} text
 * @param {boolean} isCode Code as a whole always reads from the left.
 * @returns {Node | string}
 */
function directed(text, isCode) {
  if (!RIGHT_TO_LEFT_LETTER.test(text)) return visible(text);
  /** @param {string} part */
  const apart = (part) => h("bdi", { dir: "rtl" }, isCode ? new Text(visible(part)) : fromTheRight(part));
  const runs = (/** @type {string} */ part) =>
    part.split(RIGHT_TO_LEFT_RUN).map((piece, i) => (i % 2 ? apart(piece) : piece));
  if (isCode) return h("span", "", runs(text));
  const [start, end] = [text.indexOf('"') + 1, text.lastIndexOf('"')];
  const [opening, quoted] = [text.slice(0, start), text.slice(start, end)];
  if (start < end && mostlyRightToLeft(quoted) && !mostlyRightToLeft(opening)) {
    return h("span", "", runs(opening), apart(quoted), runs(text.slice(end)));
  }
  return mostlyRightToLeft(text) ? apart(text) : h("span", "", runs(text));
}

const CODE_BLOCK = /^```.*\n[^]*?^``` *$\n?/;
const CODE_SPAN = /(?<!`)`[^`\n]+`(?!`)/;
// Stars are bold only around whole words. Those of x**2, src/**/a and **kwargs are text.
const BOLD = /(?<!\S)\*\*(?=[\p{L}\p{N}`[])[^*\n]*[^\s*/]\*\*(?![^\s.,:;!?)])/u;
const MARKDOWN = new RegExp(`(${CODE_BLOCK.source}|${CODE_SPAN.source}|${BOLD.source})`, "mu");

/** Shows a message's code as code and its bold as bold. The rest stays as typed. @param {string} message */
function prose(message) {
  const parts = message.split(MARKDOWN);
  const fromRight = mostlyRightToLeft(parts.filter((part, i) => i % 2 === 0 || part[0] === "*").join(" "));
  const words = (/** @type {string} */ text) => (fromRight ? fromTheRight(text) : text);
  return h("div", { class: "prose", dir: fromRight && "rtl" }, parts.map((part, i) => {
    if (i % 2 === 0) return words(part);
    if (part.startsWith("**")) return h("b", "", words(part.slice(2, -2)));
    if (part.startsWith("```")) return h("pre", "", part.slice(part.indexOf("\n") + 1, part.lastIndexOf("```")));
    return h("code", "", part.slice(1, -1));
  }));
}

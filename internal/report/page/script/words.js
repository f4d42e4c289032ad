// Numbers and names as the page says them.

/** @type {Record<Mark, {sign: string, words: string}>} */
const MARKS = {
  g: { sign: "✓", words: "as expected" },
  m: { sign: "✕", words: "missed" },
  p: { sign: "½", words: "missed some" },
  n: { sign: "!", words: "forbidden or too many comments" },
  r: { sign: "•", words: "comments on a clean change" },
  o: { sign: "↕", words: "caught, but off the lines" },
  k: { sign: "–", words: "known miss" },
  i: { sign: "?", words: "invalid answer" },
  e: { sign: "E", words: "error" },
};

/** @param {string} letters */
function marksOf(letters) {
  return /** @type {Mark[]} */ ([...letters]);
}

/** @param {number} n */
function number(n) {
  return String(n).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** @param {number} n @param {string} noun */
function count(n, noun) {
  return `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** Only none is 0%, and only all is 100%. @param {number} share */
function percent(share) {
  const whole = Math.round(100 * share);
  return `${share > 1e-9 && share < 1 - 1e-9 ? Math.min(Math.max(whole, 1), 99) : whole}%`;
}

/** @param {number} delta */
function points(delta) {
  const whole = Math.round(100 * Math.abs(delta));
  return whole === 0 ? "0" : `${delta > 0 ? "+" : "−"}${whole}`;
}

/** Shows a rate's text, with its percentage before its counts. @param {Rate | undefined} rate */
function rateView(rate) {
  if (!rate) return ["–"];
  const [share, ...counts] = rate.text.split(" ");
  return [h("b", "", share), " ", h("small", "faint", counts.join(" "))];
}

/** @param {Rate} rate */
function interval(rate) {
  return `${percent(rate.low)} to ${percent(rate.high)}`;
}

/** @param {number} cost */
function dollars(cost) {
  return `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`;
}

/** @param {number} ms */
function duration(ms) {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** @param {{scope: Scope, name: string}} group */
function groupTitle({ scope, name }) {
  return scope === "suite" ? "all" : scope === "tag" ? `#${name}` : name;
}

/** @param {Place} place */
function placeWords({ file, start, end }) {
  const lines = start && (end === start ? `${start}` : `${start}-${end}`);
  if (!lines) return file ?? "";
  return file ? `${file}:${lines}` : `line${end === start ? "" : "s"} ${lines}`;
}

// Recall, noise, cost and latency over the stored runs.

/** @typedef {{title: string, of: (p: Point) => number | undefined, say: (value: number) => string, top?: number}} Series */

/** @type {Series[]} */
const SERIES = [
  { title: "Recall", of: (p) => p.recall, say: percent, top: 1 },
  { title: "Noise in a review", of: (p) => p.noise, say: (value) => value.toFixed(2) },
  { title: "Cost of a review", of: (p) => p.cost || undefined, say: dollars },
  { title: "Median latency", of: (p) => p.ms || undefined, say: duration },
];

/** @param {Point} point */
function when(point) {
  return `${point.finished.slice(0, 10)} ${point.finished.slice(11, 16)}`;
}

/**
 * Draws one series, from zero. A numbered line stands before each run whose reviewer had changed.
 * @param {Series} series @param {Point[]} runs @param {Point[]} changed
 */
function chart({ title, of, say, top }, runs, changed) {
  const known = runs.flatMap((run, i) => {
    const value = of(run);
    return value === undefined ? [] : [{ run, i, value }];
  });
  if (known.length === 0) return null;
  const values = known.map(({ value }) => value);
  const most = top ?? (Math.max(...values) || 1);
  const [left, right, ceiling, floor] = [48, 272, 22, 102];
  const x = (/** @type {number} */ i) => left + ((right - left) * i) / (runs.length - 1);
  const y = (/** @type {number} */ value) => floor - ((floor - ceiling) * value) / most;
  const latest = values[values.length - 1];
  return h("figure", "", h("figcaption", "", title, h("b", "", say(latest))),
    svg("svg", { viewBox: "0 0 280 110", role: "img", "aria-label": `${title}: from ${say(values[0])} to ${say(latest)} over ${count(known.length, "run")}` },
      [0, most].flatMap((value) => [
        svg("line", { class: "rule", x1: left, x2: right, y1: y(value), y2: y(value) }),
        svg("text", { x: left - 7, y: y(value) + 3, "text-anchor": "end" }, value ? say(value) : "0"),
      ]),
      changed.map((run, n) => {
        const at = x(runs.indexOf(run) - 0.5);
        return svg("g", { class: "changed" }, svg("title", {}, run.changes?.join("\n")),
          svg("line", { x1: at, x2: at, y1: 14, y2: floor }), svg("text", { x: at, y: 10, "text-anchor": "middle" }, n + 1));
      }),
      svg("polyline", { points: known.map(({ i, value }) => `${x(i)},${y(value)}`).join(" ") }),
      known.map(({ run, i, value }) => {
        const tip = svg("title", {}, `${when(run)} UTC, ${run.verdict}: ${say(value)}`);
        return run.verdict === "fail"
          ? svg("path", { class: "failed", d: `M${x(i)} ${y(value) - 5}l5 5-5 5-5-5z` }, tip)
          : svg("circle", { cx: x(i), cy: y(value), r: runs.length > 40 ? 1.5 : 3 }, tip);
      })));
}

/** @param {Point[]} runs Oldest first, and at least two. */
function trendsView(runs) {
  const changed = runs.slice(1).filter((run) => run.changes);
  const cell = (/** @type {Series} */ { of, say }, /** @type {Point} */ run) => {
    const value = of(run);
    return h("td", "n", value === undefined ? "–" : say(value));
  };
  return h("section", { id: "trends", class: "card" },
    h("header", "", h("h2", "", `The last ${runs.length} runs`),
      h("p", "legend", h("span", "", h("i", "dot failed"), "failed"), h("span", "", h("i", "dash"), "the reviewer changed"), h("span", "", "noise: forbidden and unlabelled findings"))),
    h("div", "charts", SERIES.map((series) => chart(series, runs, changed))),
    changed.length > 0 && h("div", "changes", foldedList(changed.map((run, n) =>
      h("span", "", h("b", "", n + 1), h("time", "faint", when(run)), changeView(run.changes?.join("; ") ?? ""))).reverse(), 4)),
    h("details", "", h("summary", "", "As a table"), h("div", "scroller", h("table", "",
      h("thead", "", h("tr", "", h("th", "", "finished (UTC)"), h("th", "", "verdict"), SERIES.map(({ title }) => h("th", "n", title)))),
      h("tbody", "", [...runs].reverse().map((run) => h("tr", "", h("td", "", when(run)), h("td", "", run.verdict), SERIES.map((series) => cell(series, run)))))))));
}

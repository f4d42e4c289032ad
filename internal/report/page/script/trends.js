// Recall, noise, cost and latency over the stored runs.

/**
 * @typedef {{title: string, of: (p: Point) => number | undefined, say: (value: number) => string,
 *   ticks: (values: number[]) => number[]}} Series
 */

/** @type {Series[]} */
const SERIES = [
  { title: "Recall", of: (p) => p.recall, say: percent, ticks: shareTicks },
  { title: "Noise in a review", of: (p) => p.noise, say: (value) => value.toFixed(2), ticks: ticksFromZero },
  { title: "Cost of a review", of: (p) => p.cost || undefined, say: dollars, ticks: ticksFromZero },
  { title: "Median latency", of: (p) => p.ms || undefined, say: duration, ticks: ticksFromZero },
];

/** @param {number[]} values */
function ticksFromZero(values) {
  return [0, Math.max(...values) || 1];
}

/**
 * Returns round shares around the values. They span at least 20 points, so that a fall of ten is plain
 * and one of a single point is not.
 * @param {number[]} values
 */
function shareTicks(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)].map((share) => Math.round(1000 * share) / 10);
  const step = most - least > 40 ? 20 : 10;
  const top = Math.max(Math.ceil(most / step) * step, 20);
  const bottom = Math.min(Math.floor(least / step) * step, top - 20);
  return Array.from({ length: (top - bottom) / step + 1 }, (_, i) => (bottom + i * step) / 100);
}

/** @param {Point} point */
function when(point) {
  return new Date(point.finished).toISOString().slice(0, 16).replace("T", " ");
}

/** Returns the runs that get a date on the axis, with the time if one day has two of them. @param {Point[]} runs */
function dateLabels(runs) {
  const last = runs.length - 1;
  const at = [...new Set([0, last < 4 && last % 2 ? 0 : Math.round(last / 2), last])];
  const days = at.map((i) => when(runs[i]).slice(0, 10));
  const timed = new Set(days).size < days.length;
  return at.map((i, n) => ({
    i, anchor: i === 0 ? "start" : i === last ? "end" : "middle",
    lines: timed ? [days[n], when(runs[i]).slice(11)] : [days[n]],
  }));
}

/**
 * Draws one series. A numbered line stands before each run whose reviewer had changed.
 * @param {Series} series @param {Point[]} runs @param {Point[]} changed
 */
function chart({ title, of, say, ticks }, runs, changed) {
  const known = runs.flatMap((run, i) => {
    const value = of(run);
    return value === undefined ? [] : [{ run, i, value }];
  });
  if (known.length === 0) return null;
  const values = known.map(({ value }) => value);
  const marks = ticks(values);
  const [least, most] = [marks[0], marks[marks.length - 1]];
  const [left, right, ceiling, floor] = [48, 272, 22, 112];
  const x = (/** @type {number} */ i) => left + ((right - left) * i) / (runs.length - 1);
  const y = (/** @type {number} */ value) => floor - ((floor - ceiling) * (value - least)) / (most - least);
  const latest = values[values.length - 1];
  const label = `${title}: from ${say(values[0])} to ${say(latest)} over ${count(known.length, "run")}`;
  return h("figure", "", h("figcaption", "", title, h("b", "", say(latest))),
    svg("svg", { viewBox: "0 0 280 144", role: "img", "aria-label": label },
      marks.flatMap((value) => [
        svg("line", { class: "rule", x1: left, x2: right, y1: y(value), y2: y(value) }),
        svg("text", { class: "tick", x: left - 7, y: y(value) + 3, "text-anchor": "end" }, value ? say(value) : "0"),
      ]),
      dateLabels(runs).flatMap(({ i, anchor, lines }) => [
        svg("line", { class: "rule", x1: x(i), x2: x(i), y1: floor, y2: floor + 6 }),
        ...lines.map((line, n) =>
          svg("text", { class: "date", x: x(i), y: floor + 17 + 12 * n, "text-anchor": anchor }, line)),
      ]),
      changed.map((run, n) => {
        const at = x(runs.indexOf(run) - 0.5);
        return svg("g", { class: "changed" }, svg("title", {}, run.changes?.join("\n")),
          svg("line", { x1: at, x2: at, y1: 14, y2: floor }),
          svg("text", { x: at, y: 10, "text-anchor": "middle" }, n + 1));
      }),
      svg("polyline", { points: known.map(({ i, value }) => `${x(i)},${y(value)}`).join(" ") }),
      known.map(({ run, i, value }) => {
        const tip = svg("title", {}, `${when(run)} UTC, ${run.verdict}: ${say(value)}`);
        return run.verdict === "fail"
          ? svg("path", { class: "failed", d: `M${x(i)} ${y(value) - 5}l5 5-5 5-5-5z` }, tip)
          : svg("circle", { cx: x(i), cy: y(value), r: runs.length > 40 ? 1.5 : 3 }, tip);
      })));
}

/** @param {Point[]} runs */
function trendTable(runs) {
  const cell = (/** @type {Series} */ { of, say }, /** @type {Point} */ run) => {
    const value = of(run);
    return h("td", "n", value === undefined ? "–" : say(value));
  };
  return h("table", "",
    h("thead", "", h("tr", "", h("th", "", "finished (UTC)"), h("th", "", "verdict"),
      SERIES.map(({ title }) => h("th", "n", title)))),
    h("tbody", "", [...runs].reverse().map((run) =>
      h("tr", "", h("td", "", when(run)), h("td", "", run.verdict), SERIES.map((series) => cell(series, run))))));
}

/** @param {Point[]} runs Oldest first, and at least two. */
function trendsView(runs) {
  const changed = runs.slice(1).filter((run) => run.changes);
  const changes = changed.map((run, n) =>
    h("span", "", h("b", "", n + 1), h("time", "faint", when(run)), changeView(run.changes?.join("; ") ?? "")));
  return h("section", { id: "trends", class: "card" },
    h("header", "", h("h2", "", `The last ${runs.length} runs`),
      h("p", "legend", h("span", "", h("i", "dot failed"), "failed"),
        h("span", "", h("i", "dash"), "the reviewer changed"),
        h("span", "", "noise: forbidden and unlabelled findings"), h("span", "", "dates: UTC"))),
    h("div", "charts", SERIES.map((series) => chart(series, runs, changed))),
    changed.length > 0 && h("div", "changes", foldedList("trend", changes.reverse(), 4)),
    h("details", { id: "trend-table" }, h("summary", "", "As a table"), h("div", "scroller", trendTable(runs))));
}

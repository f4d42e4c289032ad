// The run in figures, the two sides of a comparison, and the verdict on a margin.

/** Says how far recall could move once the guessed matches are settled. @param {Group} group */
function guessedWords({ guessed }) {
  return guessed ? `${percent(guessed.low)} to ${percent(guessed.high)} once the guesses are settled` : "";
}

/** @param {Run} run */
function callWords({ calls }) {
  const control = calls.control ? ` (${number(calls.control)} to the control)` : "";
  return `${count(calls.made, "call")}${control}, ${number(calls.cached)} replayed, ${count(calls.errors, "error")}`;
}

function figures() {
  /** @param {string} label @param {Child | Child[]} value @param {(string | false | undefined)[]} notes */
  const figure = (label, value, ...notes) => h("div", "",
    h("dt", "", label), h("dd", "value", value), notes.filter(Boolean).map((note) => h("dd", "faint", note)));
  const { sorted, runs: [run] } = report;
  const { cost, input_tokens: input = 0, output_tokens: output = 0 } = run.review;
  const { recall, before, findings, misplaced } = suite;
  const tokens = input > 0 && `${number(input)} tokens in, ${number(output)} out`;
  return h("dl", "figures card",
    recall && figure("Recall", rateView(recall), `95% interval ${interval(recall)}`,
      before && `${report.sides[0]}: ${before.text}`, guessedWords(suite),
      !!misplaced && `${number(misplaced)} caught off the lines`),
    report.precision && figure("Precision", [...new Set(report.precision.map(percent))].join(" to "),
      `${number(findings.forbidden)} forbidden, ${number(findings.unlabelled)} unlabelled`),
    sorted && figure("Precision, model-labelled", percent(sorted.value),
      `the judge calls ${number(sorted.right)} right, ${count(sorted.nit, "nit")} and ${number(sorted.wrong)} wrong`,
      sorted.unsorted > 0 && `${number(sorted.unsorted)} not sorted`),
    figure("Reviews", number(suite.trials), callWords(run)),
    cost ? figure("Cost of a review", dollars(cost), tokens)
      : tokens && figure("Tokens for a review", number(input + output), tokens),
    run.latency.p95_ms > 0 &&
      figure("Median latency", duration(run.latency.median_ms), `p95 ${duration(run.latency.p95_ms)}`));
}

/** Headlines call the two sides A and B. @param {number} side */
function sideTitle(side) {
  return [...new Set(["AB"[side], report.sides[side]])].join(": ");
}

/** Every figure of a comparison stands under the name of its side. */
function sideBySide() {
  /** @type {Child[][]} */
  const rows = [
    ["reviewer", ...report.runs.map((run) => run.reviewer)],
    ["recall", suite.before?.text ?? "–", suite.recall?.text ?? "–"],
    ...(report.figures ?? []),
    ["calls", ...report.runs.map(callWords)],
  ];
  return h("section", { id: "sides", class: "card" }, h("table", "",
    h("thead", "", h("tr", "", h("td"), [0, 1].map((side) => h("th", { scope: "col" }, sideTitle(side))))),
    h("tbody", "", rows.map(([name, ...values]) =>
      h("tr", "", h("th", { scope: "row", class: "faint" }, name), values.map((value) => h("td", "", value)))))));
}

/** Draws the bounds of the difference in recall beside the loss that is accepted. @param {Margin} m */
function marginView(m) {
  const reach = 1.15 * Math.max(...[m.margin, m.low, m.high, m.others_low, m.others_high, 0.01].map(Math.abs));
  const across = (/** @type {number} */ delta) => (delta / reach + 1) / 2;
  const [tone, words] = {
    no_worse: ["good", "no worse"], worse: ["bad", "worse"], undecided: ["warn", "undecided"],
  }[m.verdict];
  const limit = { "--limit": across(-m.margin) };
  /** @param {string} name @param {number} low @param {number} high @param {string} rowTone */
  const row = (name, low, high, rowTone) => h("tr", rowTone, h("th", { scope: "row" }, name),
    h("td", "plot", h("span", { class: "track signed limited", ...limit },
      whisker("after", across(m.delta), across(low), across(high)))),
    h("td", "n", `${points(low)} to ${points(high)}`));
  return h("section", { id: "margin", class: "card" },
    h("header", "",
      h("h2", "", `Change in recall from A to B: ${points(m.delta)} points `,
        h("span", `badge ${tone}`, words)),
      h("p", "legend", h("span", "", h("i", "dash"), `the margin: ${points(-m.margin)}`),
        h("span", "", "each bound is wrong in at most 5% of runs"))),
    h("table", "rates", h("tbody", "",
      row("on these fixtures", m.low, m.high, tone), row("on others like them", m.others_low, m.others_high, ""))));
}

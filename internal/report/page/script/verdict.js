// The top of the overview: the verdict's reasons, and the run in figures.

/** @param {string[]} names */
function fixtureLinks(names) {
  const listed = 8;
  return h("p", "chips",
    names.slice(0, listed).map((name) => h("a", { class: "chip", href: link({ fixture: name, category: "", tag: "", show: "", q: "" }) }, name)),
    names.length > listed && h("span", "faint", `and ${number(names.length - listed)} more`));
}

/** @param {Shift} shift */
function shiftEvidence(shift) {
  return [
    h("p", "faint", `95% intervals: ${interval(shift.before_rate)} for ${report.sides[0]}, ${interval(shift.after_rate)} for ${report.sides[1]}`),
    fixtureLinks(shift.scope === "fixture" ? [shift.name] : shift.fixtures),
  ];
}

/** Adds the evidence to the headlines, which are in the document already. */
function explainVerdict() {
  const shifts = new Map([...(report.regressions ?? []), ...(report.gains ?? [])].map((shift) => [shift.summary, shift]));
  const items = [...byId("headlines").children];
  report.headlines.forEach((headline, i) => {
    const shift = shifts.get(headline);
    if (shift) items[i].append(...shiftEvidence(shift));
    else if (i > 0 && report.verdict === "measured") items[i].className = "minor";
  });
  const more = foldAfter(items, 4);
  if (more) byId("verdict").append(more);
}

/** Shows the quoted lines of a prompt's edit as removed and added. @param {string} change */
function changeView(change) {
  return h("span", "change", change.split(/("[-+](?:[^"\\]|\\.)*")/).map((part, i) =>
    i % 2 === 0 ? part : h("code", part[1] === "+" ? "added" : "removed", `${part[1]} ${part.slice(2, -1).replace(/\\(["\\])/g, "$1")}`)));
}

/** Returns what else there is to know: changes, lesser shifts, notes and next steps. */
function asides() {
  /** @param {string} title @param {Child[]} items */
  const aside = (title, items) => (items.length > 0 ? [h("dt", "", title), h("dd", "", foldedList(items, 3))] : []);
  /** @param {Shift[] | null} [shifts] */
  const told = (shifts) => (shifts ?? []).filter((shift) => shift.headline).map((shift) =>
    h("a", { href: link({ show: "", q: "", ...filterFor(shift), fixture: shift.scope === "fixture" ? shift.name : "" }) }, shift.summary));
  return h("dl", "asides card",
    aside("This change edits the suite", (report.against?.edits ?? []).map((edit) => h("span", "", h("code", "", edit.file), `: ${edit.summary}`))),
    aside("Edits to the suite not checked", report.against?.unchecked ? [report.against.unchecked] : []),
    aside("What changed", (report.changes ?? []).map(changeView)),
    aside("Gains", report.other ? [] : told(report.gains)),
    aside("Not gated", told(report.ungated)),
    aside("Unproven", told(report.suspicions)),
    aside("Notes", report.notes ?? []),
    aside("Next", (report.next ?? []).map((step) => h("span", "", `${step.why}: `, h("code", "command", step.command)))));
}

function figures() {
  /** @param {string} label @param {string | undefined} before @param {string} after @param {string} note */
  const figure = (label, before, after, note) =>
    h("div", "", h("dt", "", label), h("dd", "value", before && h("span", "was", `${before} → `), after), h("dd", "faint", note));
  const { other, calls, latency, precision, usage_per_review: usage } = report;
  const { recall, before, findings } = suite;
  const tokens = `${number(usage.input_tokens ?? 0)} tokens in, ${number(usage.output_tokens ?? 0)} out`;
  const otherCost = other?.usage_per_review.cost;
  return h("dl", "figures card",
    recall.total > 0 && figure("Recall", before?.total ? percent(before.value) : undefined, percent(recall.value), `${number(recall.count)} of ${number(recall.total)}; ${interval(recall)}`),
    precision && figure("Precision", undefined, [...new Set(precision.map(percent))].join(" to "), `${number(findings.forbidden)} forbidden, ${number(findings.unlabelled)} unlabelled`),
    figure("Reviews", undefined, number(suite.trials), `${count(calls.made, "call")}, ${number(calls.cached)} replayed, ${count(calls.errors, "error")}`),
    !!usage.cost && figure("Cost of a review", otherCost ? dollars(otherCost) : undefined, dollars(usage.cost), usage.input_tokens ? tokens : ""),
    !usage.cost && !!usage.input_tokens && figure("Tokens for a review", undefined, number(usage.input_tokens + (usage.output_tokens ?? 0)), tokens),
    latency.p95_ms > 0 && figure("Median latency", other && duration(other.latency.median_ms), duration(latency.median_ms), `p95 ${duration(latency.p95_ms)}`));
}

function footer() {
  return h("footer", "faint",
    report.runs.map((run, i) => h("p", "", report.other && !run.reviewer.startsWith(`${report.sides[i]},`) && `${report.sides[i]}: `, `${run.reviewer}. ${run.spending}. Log: `, h("code", "", run.log))),
    h("p", "keys", h("kbd", "", "/"), " search ", h("kbd", "", "j"), h("kbd", "", "k"), " next and previous fixture ", h("kbd", "", "Esc"), " back to all"));
}

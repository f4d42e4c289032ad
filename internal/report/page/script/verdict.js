// The top of the overview: the verdict's reasons, and what else there is to know.

const NO_FILTERS = { category: "", tag: "", show: "", q: "" };

/** @param {string[]} names @param {number} listed */
function fixtureLinks(names, listed = 8) {
  return h("p", "chips",
    names.slice(0, listed).map((name) => h("a", { class: "chip", href: link({ ...NO_FILTERS, fixture: name }) }, name)),
    names.length > listed && h("span", "faint", `and ${number(names.length - listed)} more`));
}

/** The rates of a shift in the number of comments are not what its headline tells. @param {Shift} shift */
function shiftEvidence({ before, after, amount, scope, name, fixtures = [] }) {
  const links = fixtureLinks(scope === "fixture" ? [name] : fixtures);
  if (amount || !before || !after) return [links];
  const intervals = [before, after].map((rate, side) => `${interval(rate)} for ${report.sides[side]}`);
  return [h("p", "faint", `95% intervals: ${intervals.join(", ")}`), links];
}

/** Adds the evidence to the headlines, which are in the document already. */
function explainVerdict() {
  const shifts = new Map([...(report.regressions ?? []), ...(report.gains ?? [])].map((s) => [s.summary, s]));
  const items = [...byId("headlines").children];
  report.headlines.forEach((headline, i) => {
    const shift = shifts.get(headline);
    if (shift) items[i].append(...shiftEvidence(shift));
    else if (i > 0 && (report.verdict === "measured" || report.margin)) items[i].className = "minor";
  });
  const more = foldAfter("headlines", items, 4);
  if (more) byId("verdict").append(more);
}

/** Shows the quoted lines of a prompt's edit as removed and added. @param {string} change */
function changeView(change) {
  return h("span", "change", change.split(/("[-+](?:[^"\\]|\\.)*")/).map((part, i) => {
    if (i % 2 === 0) return part;
    const line = part.slice(2, -1).replace(/\\(["\\])/g, "$1");
    return h("code", part[1] === "+" ? "added" : "removed", `${part[1]} ${line}`);
  }));
}

/** A click selects the whole command. @param {string} command */
function commandView(command) {
  return h("code", "command", command);
}

/** Returns what else there is to know: errors, changes, lesser shifts, notes and next steps. */
function asides() {
  /** @param {string} title @param {Child[]} items */
  const aside = (title, items) => items.length > 0 && [h("dt", "", title), h("dd", "", foldedList(title, items, 3))];
  /** @param {Shift[]} shifts */
  const told = (shifts = []) => shifts.filter((shift) => shift.headline).map((shift) => {
    const fixture = shift.scope === "fixture" ? shift.name : "";
    return h("a", { href: link({ ...NO_FILTERS, ...filterFor(shift), fixture }) }, shift.summary);
  });
  const errors = (report.errors ?? []).map(({ text, fixtures }) =>
    h("div", "", h("p", "", `${count(fixtures.length, "fixture")}: `, h("b", "", text)), fixtureLinks(fixtures, 4)));
  const undecided = report.fixtures.filter((row) => row.status === "undecided").map((row) => row.name);
  const suiteEdits = report.against?.edits ?? [];
  return h("dl", "asides card",
    aside("No result", errors),
    aside("Undecided", undecided.length > 0 ? [h("div", "",
      h("p", "", `${count(undecided.length, "fixture")} had too few trials to pass or fail.`),
      fixtureLinks(undecided, 4))] : []),
    aside("Upstream", told(report.upstream)),
    aside("This change edits the suite", suiteEdits.map((e) => h("span", "", h("code", "", e.file), `: ${e.summary}`))),
    aside("Edits to the suite not checked", report.against?.unchecked ? [report.against.unchecked] : []),
    aside("What changed", (report.changes ?? []).map(changeView)),
    aside("Gains", isComparison ? [] : told(report.gains)),
    aside("Not gated", told(report.ungated)),
    aside("Unproven", told(report.suspicions)),
    aside("Notes", report.notes ?? []),
    aside("Next", (report.next ?? []).map((step) => h("span", "", `${step.why}: `, commandView(step.command)))));
}

function footer() {
  const key = (/** @type {string} */ name) => h("kbd", "", name);
  return h("footer", "faint",
    report.runs.map((run, i) => h("p", "",
      isComparison && !run.reviewer.startsWith(`${report.sides[i]},`) && `${report.sides[i]}: `,
      `${run.reviewer}. ${run.spending}. Log: `, h("code", "", run.log))),
    h("p", "keys", key("/"), " search ", key("j"), key("k"), " next and previous fixture ",
      key("Esc"), " back to all"));
}

// Recall by category and by tag, and the differences of a comparison.

/**
 * Draws a value with its interval, each as a share of the track's width.
 * @param {string} kind @param {number} value @param {number} low @param {number} high
 */
function whisker(kind, value, low, high) {
  return h("span", { class: `whisker ${kind}`, "--value": value, "--low": low, "--high": high });
}

/** @param {string[]} labels */
function scaleHeading(labels) {
  return h("th", "plot", h("span", "scale", labels.map((label) => h("span", "", label))));
}

/** Returns what is proven of each group, by its scope and name. */
function provenGroups() {
  /** @type {Map<string, {tone: string, word: string, rank: number}>} */
  const proven = new Map();
  /**
   * @param {{scope: Scope, name: string, metric?: string}[] | undefined} shifts
   * @param {string} tone @param {string} word @param {number} rank
   */
  const add = (shifts, tone, word, rank) => {
    for (const { scope, name, metric = "recall" } of shifts ?? []) {
      if (metric === "recall") proven.set(`${scope} ${name}`, { tone, word, rank });
    }
  };
  add(report.gains, "good", "▲ rose", 2);
  add(report.suspicions, "warn", "unproven", 1);
  add(report.ungated, "warn", "▼ fell", 1);
  add(report.upstream, "warn", "▼ upstream", 1);
  add(report.floors, "bad", "under floor", 0);
  add(report.regressions, "bad", "▼ fell", 0);
  return proven;
}

/** Returns the table of groups, and a function that marks the chosen one. */
function groupsView() {
  const proven = provenGroups();
  const compared = !!suite.before;
  /** @param {Group} group */
  const standing = (group) => proven.get(`${group.scope} ${group.name}`) ?? { tone: "", word: "", rank: 3 };
  /** @type {Map<Group, HTMLAnchorElement>} */
  const links = new Map();

  /** @param {Group} group */
  function row(group) {
    const { before, recall, guessed } = group;
    const { tone, word } = standing(group);
    const rates = [before, recall].flatMap((rate, side) =>
      rate ? [`${report.sides[side]}: ${rate.text}, 95% interval ${interval(rate)}`] : []);
    if (guessed) rates.push(guessedWords(group));
    const a = h("a", "cover", groupTitle(group));
    links.set(group, a);
    return h("tr", { class: tone, title: [count(group.fixtures, "fixture"), ...rates].join("\n") },
      h("th", { scope: "row" }, a, " ", word && h("span", `badge ${tone}`, word)),
      h("td", "plot", h("span", { class: "track", role: "img", "aria-label": rates.join("; ") || "nothing to find" },
        before && whisker("before", before.value, before.low, before.high),
        recall && whisker("after", recall.value, recall.low, recall.high),
        guessed && whisker("guessed", 0, guessed.low, guessed.high))),
      compared && h("td", "n faint", rateView(before)), h("td", "n", rateView(recall)));
  }

  /** @param {Scope} scope @param {number} limit @param {Group[]} first */
  function table(scope, limit, first) {
    const worth = (/** @type {Group} */ group) => group.recall?.value ?? 2;
    const groups = report.groups.filter((group) => group.scope === scope)
      .sort((a, b) => standing(a).rank - standing(b).rank || worth(a) - worth(b));
    const rows = [...first, ...groups].map(row);
    if (rows.length === 0) return [];
    return [
      h("table", "rates",
        h("thead", "", h("tr", "", h("th", "", scope), scaleHeading(["0", "50", "100"]),
          compared && h("th", "n", report.sides[0]), h("th", "n", report.sides[1]))),
        h("tbody", "", rows)),
      foldAfter(scope, rows, limit),
    ];
  }

  /** @param {string} sign @param {string} label */
  const key = (sign, label) => h("span", "", h("i", sign), label);
  const element = h("section", { id: "groups", class: "card" },
    h("header", "", h("h2", "", "Recall"),
      h("p", "legend", compared && key("dot before", report.sides[0]), key("dot after", report.sides[1]),
        h("span", "", "bars: 95% intervals"),
        report.groups.some((group) => group.guessed) && key("range", "left open by guessed matches"))),
    report.groups.some(({ scope }) => scope === "category")
      ? [...table("category", 8, [suite]), ...table("tag", 4, [])]
      : table("tag", 10, [suite]));

  /** @param {Route} route */
  function update(route) {
    for (const [group, a] of links) {
      const filter = filterFor(group);
      const chosen = group !== suite && filter.category === route.category && filter.tag === route.tag;
      dress(a, { href: link(chosen ? filterFor(suite) : filter), "aria-current": chosen });
    }
  }
  return { element, update };
}

/** @param {Difference} difference */
function differenceRow({ shift, delta, low, high, proven, better }) {
  const across = (/** @type {number} */ share) => (Math.min(Math.max(share, -1), 1) + 1) / 2;
  const tone = proven ? (better ? "good" : "bad") : "";
  const { amount } = shift;
  const href = link(shift.scope === "fixture" ? { fixture: shift.name } : filterFor(shift));
  return h("tr", tone,
    h("th", { scope: "row" }, h("a", { class: "cover", href }, groupTitle(shift)),
      h("span", "faint", ` ${shift.measure}${shift.entry ? ` of entry ${shift.entry}` : ""} `),
      proven && h("span", `badge ${tone}`, better ? "better" : "worse"),
      amount && h("small", "faint", `${amount.before.toFixed(1)} → ${amount.after.toFixed(1)} comments a review`)),
    h("td", "n faint wide", shift.before?.text ?? "–"), h("td", "n wide", shift.after?.text ?? "–"),
    h("td", "plot", h("span", "track signed", whisker("after", across(delta), across(low), across(high)))),
    h("td", "n", h("b", "", points(delta))), h("td", "n faint wide", `${points(low)} to ${points(high)}`));
}

/** @param {Difference[]} differences */
function differencesView(differences) {
  /** @param {Difference} d */
  const rank = ({ proven, delta, shift: { scope } }) => {
    if (proven) return scope === "fixture" ? 1 : 0;
    return scope === "suite" && delta !== 0 ? 2 : 3;
  };
  const rows = [...differences].sort((a, b) => rank(a) - rank(b) || Math.abs(b.delta) - Math.abs(a.delta))
    .map(differenceRow);
  return h("section", { id: "differences", class: "card" },
    h("header", "", h("h2", "", "Differences"),
      h("p", "legend", "Each interval is for its row alone. “Better” and “worse” allow for all the rows.")),
    h("table", "rates",
      h("thead", "", h("tr", "", h("th", "", "what"), [0, 1].map((side) => h("th", "n wide", report.sides[side])),
        scaleHeading(["−100", "0", "+100"]), h("th", "n", "points"), h("th", "n wide", "95% interval"))),
      h("tbody", "", rows)),
    foldAfter("differences", rows, 8));
}

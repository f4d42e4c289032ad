// Recall by category and by tag, and the differences of a comparison.

/**
 * Draws a value with its interval, each as a share of the track's width.
 * @param {string} kind @param {number} value @param {number} low @param {number} high
 */
function whisker(kind, value, low, high) {
  return h("span", { class: `whisker ${kind}`, "--value": value, "--low": low, "--high": high });
}

/** Returns what is proven of each group, by its scope and name. */
function provenGroups() {
  /** @type {Map<string, {tone: string, word: string, rank: number}>} */
  const proven = new Map();
  /** @param {{scope: Scope, name: string, metric?: string}[] | null | undefined} shifts @param {string} tone @param {string} word @param {number} rank */
  const add = (shifts, tone, word, rank) => {
    for (const { scope, name, metric = "recall" } of shifts ?? []) {
      if (metric === "recall") proven.set(`${scope} ${name}`, { tone, word, rank });
    }
  };
  add(report.gains, "good", "▲ rose", 2);
  add(report.suspicions, "warn", "unproven", 1);
  add(report.ungated, "warn", "▼ fell", 1);
  add(report.floors, "bad", "under floor", 0);
  add(report.regressions, "bad", "▼ fell", 0);
  return proven;
}

/** Returns the table of groups, and a function that marks the chosen one. */
function groupsView() {
  const proven = provenGroups();
  const compared = !!suite.before?.total;
  const standing = (/** @type {Group} */ group) => proven.get(`${group.scope} ${group.name}`) ?? { tone: "", word: "", rank: 3 };
  /** @type {Map<Group, HTMLAnchorElement>} */
  const links = new Map();

  /** @param {Group} group */
  function row(group) {
    const { before, recall } = group;
    const { tone, word } = standing(group);
    const rates = [before, recall].flatMap((rate, side) => (rate?.total ? [`${report.sides[side]}: ${rateWords(rate)}, 95% interval ${interval(rate)}`] : []));
    const a = h("a", "cover", groupTitle(group));
    links.set(group, a);
    return h("tr", { class: tone, title: [count(group.fixtures, "fixture"), ...rates].join("\n") },
      h("th", { scope: "row" }, a, word && h("span", `badge ${tone}`, word)),
      h("td", "plot", h("span", { class: "track", role: "img", "aria-label": rates.join("; ") || "nothing to find" },
        !!before?.total && whisker("before", before.value, before.low, before.high),
        recall.total > 0 && whisker("after", recall.value, recall.low, recall.high))),
      compared && h("td", "n faint", before?.total ? percent(before.value) : "–"),
      h("td", "n", recall.total ? [h("b", "", percent(recall.value)), h("small", "faint", ` ${recall.count}/${recall.total}`)] : "–"));
  }

  /** @param {Scope} scope @param {string} title @param {number} limit @param {Group[]} first */
  function table(scope, title, limit, first) {
    const worth = (/** @type {Group} */ group) => (group.recall.total ? group.recall.value : 2);
    const groups = report.groups.filter((group) => group.scope === scope).sort((a, b) => standing(a).rank - standing(b).rank || worth(a) - worth(b));
    const rows = [...first, ...groups].map(row);
    if (rows.length === 0) return [];
    return [
      h("table", "rates",
        h("thead", "", h("tr", "", h("th", "", title), h("th", "plot", h("span", "scale", h("span", "", "0"), h("span", "", "50"), h("span", "", "100"))),
          compared && h("th", "n", report.sides[0]), h("th", "n last", report.sides[1]))),
        h("tbody", "", rows)),
      foldAfter(rows, limit),
    ];
  }

  const element = h("section", { id: "groups", class: "card" },
    h("header", "", h("h2", "", "Recall"),
      h("p", "legend", compared && h("span", "", h("i", "dot before"), report.sides[0]), h("span", "", h("i", "dot after"), report.sides[1]), h("span", "", "bars: 95% intervals"))),
    report.groups.some(({ scope }) => scope === "category")
      ? [...table("category", "category", 10, [suite]), ...table("tag", "tag", 4, [])]
      : table("tag", "tag", 12, [suite]));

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

/** @param {Difference[]} differences */
function differencesView(differences) {
  const across = (/** @type {number} */ delta) => (Math.min(Math.max(delta, -1), 1) + 1) / 2;
  const rank = (/** @type {Difference} */ d) => (d.proven ? (d.scope === "fixture" ? 1 : 0) : d.scope === "suite" && d.delta !== 0 ? 2 : 3);
  const rows = [...differences].sort((a, b) => rank(a) - rank(b) || Math.abs(b.delta) - Math.abs(a.delta)).map((d) => {
    const better = d.delta > 0 === (d.metric === "recall");
    const tone = d.proven ? (better ? "good" : "bad") : "";
    return h("tr", tone,
      h("th", { scope: "row" },
        h("a", { class: "cover", href: link(d.scope === "fixture" ? { fixture: d.name } : filterFor(d)) }, groupTitle(d)),
        h("span", "faint", ` ${d.measure}${d.entry ? ` of entry ${d.entry}` : ""}`),
        d.proven && h("span", `badge ${tone}`, better ? "better" : "worse")),
      h("td", "n faint wide", rateWords(d.before_rate)), h("td", "n wide", rateWords(d.after_rate)),
      h("td", "plot", h("span", "track signed", whisker("after", across(d.delta), across(d.low), across(d.high)))),
      h("td", "n", h("b", "", points(d.delta))), h("td", "n faint wide", `${points(d.low)} to ${points(d.high)}`));
  });
  return h("section", { id: "differences", class: "card" },
    h("header", "", h("h2", "", "Differences"), h("p", "legend", "Each interval is for its row alone. “Better” and “worse” allow for all the rows.")),
    h("table", "rates",
      h("thead", "", h("tr", "", h("th", "", "what"), report.sides.map((side) => h("th", "n wide", side)),
        h("th", "plot", h("span", "scale", h("span", "", "−100"), h("span", "", "0"), h("span", "", "+100"))),
        h("th", "n", "points"), h("th", "n wide", "95% interval"))),
      h("tbody", "", rows)),
    foldAfter(rows, 8));
}

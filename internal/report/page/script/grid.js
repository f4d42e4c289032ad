// The grid of fixtures by trial, with its filters.

// A list of up to GRID_WHOLE rows is shown at once, so that the browser's own find works.
const GRID_WHOLE = 150;
const GRID_PAGE = 40;
const GRID_TRIALS = 30;

/** A comparison or a baseline passes no fixture. @param {Row} row */
function statusBadge({ status }) {
  if (status === "pass" && (report.verdict === "measured" || isComparison)) return null;
  const tone = { pass: "good", fail: "bad", error: "warn", undecided: "open", draft: "neutral" }[status];
  return h("span", `status ${tone}`, status);
}

/** Returns a cell for each trial of one side. @param {Row} row @param {number} side @param {string} address */
function cells(row, side, address) {
  const marks = marksOf(row.marks[side]);
  const label = [...new Set(marks)]
    .map((mark) => `${marks.filter((m) => m === mark).length} ${MARKS[mark].words}`).join(", ");
  return h("td", "", h("span", { class: `cells side${side}`, role: "img", "aria-label": label || "no trials" },
    marks.slice(0, GRID_TRIALS).map((mark, i) => h("a", {
      class: `cell ${mark}`, href: `${address}&${TRIAL_KEYS[side]}=${i + 1}`, tabindex: -1,
      title: `${report.sides[side]}, trial ${i + 1}: ${MARKS[mark].words}`,
    }, MARKS[mark].sign)),
    marks.length > GRID_TRIALS && h("small", "faint", `+${marks.length - GRID_TRIALS}`)));
}

/** @param {Row} row */
function gridRow(row) {
  const address = link({ fixture: row.name });
  const label = h("span", "label", statusBadge(row), h("a", { class: "name", href: address }, row.name));
  return h("tr", "", h("th", { scope: "row" }, label), gridSides.map((side) => cells(row, side, address)));
}

/** Returns the grid, and functions that filter it and that move in it. */
function gridView() {
  const search = h("input", {
    id: "search", type: "search", placeholder: "Search names, comments and code",
    "aria-label": "Search fixtures", autocomplete: "off",
    // A search is one step in the history, however many letters it has.
    input: () => (currentRoute().q ? amend({ q: search.value }) : location.assign(link({ q: search.value }))),
    keydown: (event) => {
      const { key, isComposing } = /** @type {KeyboardEvent} */ (event);
      if (isComposing || (key !== "Enter" && key !== "Escape")) return;
      event.preventDefault(); // or Escape would empty the field
      update(currentRoute()); // the last letter's hashchange may still be to come
      if (key === "Enter") body.querySelector("a")?.click();
      else search.blur();
    },
  });
  const shows = SHOWS.map((show) => ({ ...show, total: report.fixtures.filter(show.holds).length }))
    .filter(({ key, total }) => total > 0 || key === "")
    .map(({ key, label, total }) => ({ key, a: h("a", "", label, h("small", "", number(total))) }));
  const tally = h("p", { id: "tally", class: "legend", role: "status" });
  const body = h("tbody");
  const more = h("button", { class: "more", click: () => extend()?.querySelector("a")?.focus() });
  const used = new Set(report.fixtures.flatMap((row) => marksOf(row.marks.join(""))));
  const headings = ["fixture", ...gridSides.map((side) => report.sides[side])].map((text) => h("th", "", text));
  const scroller = h("div", { class: "scroller", "--rows": report.fixtures.length, "--sides": gridSides.length },
    h("table", "", h("thead", "", h("tr", "", headings)), body), more);
  const element = h("section", { id: "grid", class: "card" },
    h("header", "", h("h2", "", "Fixtures"), tally),
    h("div", "tools", search, h("nav", { class: "tabs", "aria-label": "Fixtures to show" }, shows.map(({ a }) => a))),
    scroller,
    h("p", "legend", marksOf(Object.keys(MARKS).join("")).filter((mark) => used.has(mark)).map((mark) =>
      h("span", "", h("i", `cell ${mark}`, MARKS[mark].sign), MARKS[mark].words))));

  /** @type {Row[]} */
  let chosen = [];
  /** @type {string | undefined} */
  let applied;

  /** Adds a page of rows, and returns the first. */
  function extend() {
    const size = chosen.length > GRID_WHOLE ? GRID_PAGE : GRID_WHOLE;
    const rows = chosen.slice(body.rows.length, body.rows.length + size).map(gridRow);
    body.append(...rows);
    const left = chosen.length - body.rows.length;
    fill(more, `Show more (${number(left)} left)`).hidden = left === 0;
    return rows.at(0);
  }

  // Scrolling to the end adds rows too, unless the button was reached by keyboard.
  new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting) && document.activeElement !== more) extend();
  }, { root: scroller, rootMargin: "200px" }).observe(more);

  /** @param {Route} route */
  function update(route) {
    if (applied === link({})) return;
    applied = link({});
    if (search.value !== route.q) search.value = route.q;
    for (const { key, a } of shows) dress(a, { href: link({ show: key }), "aria-current": key === route.show });
    chosen = chosenFixtures(route);
    const within = route.category || (route.tag && `#${route.tag}`);
    fill(tally, applied === "#all" ? [] : [
      h("span", "", `${number(chosen.length)} of ${number(report.fixtures.length)}`,
        within && [" in ", h("b", "", within)]),
      h("a", { href: "#all" }, "Clear filters"),
    ]);
    fill(body);
    extend();
    scroller.scrollTop = 0;
  }

  /** @param {number} rows */
  function extendTo(rows) {
    while (body.rows.length < Math.min(rows, chosen.length)) extend();
  }

  /** @param {GridPosition} position */
  function restore({ top, rows }) {
    extendTo(rows);
    scroller.scrollTop = top;
  }

  /** Gives a fixture's row the focus. @param {string} name @param {boolean} scroll Whether to bring it into view. */
  function focus(name, scroll) {
    const at = chosen.findIndex((row) => row.name === name);
    extendTo(at + 1);
    const a = body.rows[at]?.querySelector("a");
    a?.focus({ preventScroll: true });
    if (scroll) a?.scrollIntoView({ block: "nearest" });
  }

  const position = () => ({ top: scroller.scrollTop, rows: body.rows.length });
  return { element, update, position, restore, focus };
}

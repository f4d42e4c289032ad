// Puts the page together, and follows the address and the keyboard.

/** Moves the focus along the grid's fixtures. @param {number} by */
function stepInGrid(by) {
  const links = [...byId("grid").querySelectorAll("a")].filter((a) => a.className === "name");
  links[Math.max(links.findIndex((a) => a === document.activeElement) + by, 0)]?.focus();
}

/** @param {KeyboardEvent} event @param {() => void} show Draws the view that the address names. */
function onKey(event, show) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement) return;
  const inFixture = !!currentRoute().fixture;
  if (event.key === "j" || event.key === "k") {
    if (inFixture) document.getElementById(event.key === "j" ? "next" : "previous")?.click();
    else stepInGrid(event.key === "j" ? 1 : -1);
    show(); // the next key may come before the hashchange
  } else if (event.key === "Escape" || event.key === "/") {
    if (inFixture) location.hash = link({});
    show();
    if (event.key === "/") {
      event.preventDefault();
      byId("search").focus();
    }
  }
}

/**
 * Returns a function that draws the view that the address names, and one that stores the reader's places.
 * @param {HTMLElement} fixture
 * @param {ReturnType<typeof groupsView>} groups
 * @param {ReturnType<typeof gridView>} grid
 */
function views(fixture, groups, grid) {
  const overview = byId("overview");
  const title = document.title;
  const positions = loadPositions();
  /** @type {Route | undefined} */
  let last;
  // The address of the view that is drawn, and the fixture by which the reader left the overview.
  let [shown, entered] = ["", ""];
  let overviewTop = 0;
  const view = () => (overview.hidden ? fixture : overview);

  function remember() {
    const position = { top: scrollY, grid: grid.position(), open: openParts(view()) };
    if (last) positions.set(shown, position);
    return position;
  }

  /** @param {Route} route @param {Position | undefined} saved */
  function showOverview(route, saved) {
    groups.update(route);
    grid.update(route);
    if (saved) grid.restore(saved.grid);
    if (saved && !last) restoreParts(overview, saved.open);
    if (!last || last.fixture) scrollTo(0, saved?.top ?? overviewTop);
    if (last?.fixture) grid.focus(last.fixture, last.fixture !== entered);
    if (route.category !== (last?.category ?? "") || route.tag !== (last?.tag ?? "")) {
      if (last || !saved) grid.element.firstElementChild?.scrollIntoView({ block: "nearest" });
    }
  }

  function show() {
    const route = currentRoute();
    const address = link(route);
    if (address === shown) return;
    const [previous, focused] = [remember(), document.activeElement?.id ?? ""];
    if (last && !last.fixture) [entered, overviewTop] = [route.fixture, previous.top];
    overview.hidden = !!route.fixture;
    fill(fixture, route.fixture ? fixtureView(route) : []);
    document.title = route.fixture ? `${visible(route.fixture)} · reviewtest` : title;
    if (route.fixture) {
      const isSame = route.fixture === last?.fixture;
      const position = isSame ? previous : positions.get(address);
      restoreParts(fixture, position?.open ?? []);
      scrollTo(0, position?.top ?? 0);
      (isSame ? document.getElementById(focused) : fixture.querySelector("h1"))?.focus({ preventScroll: true });
    } else {
      showOverview(route, positions.get(address));
    }
    [last, shown] = [route, address];
  }

  function save() {
    remember();
    storePositions(positions);
  }
  return { show, save };
}

function main() {
  const fixture = h("div", { id: "fixture" });
  const [groups, grid] = [groupsView(), gridView()];
  explainVerdict();
  byId("plain").replaceWith(h("div", "stack",
    asides(), report.margin && marginView(report.margin), editsView(report.edits ?? []),
    isComparison ? sideBySide() : figures(), report.differences && differencesView(report.differences),
    h("div", "split", groups.element, grid.element),
    report.trend && report.trend.length > 1 && trendsView(report.trend)));
  byId("overview").after(fixture, footer());
  byId("bar").append(themeButton());

  const { show, save } = views(fixture, groups, grid);
  history.scrollRestoration = "manual";
  addEventListener("hashchange", show);
  addEventListener("pagehide", save);
  document.addEventListener("keydown", (event) => onKey(event, show));
  show();
}

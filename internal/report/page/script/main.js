// Puts the page together, and follows the address and the keyboard.

function themeButton() {
  const root = document.documentElement;
  const dark = () => (root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  return h("button", { id: "theme", class: "button", "aria-label": "Switch between light and dark", click: () => {
    root.dataset.theme = dark() ? "light" : "dark";
  } }, "◐");
}

/** Moves the focus along the grid's fixtures. @param {number} by */
function stepInGrid(by) {
  const links = [...byId("grid").querySelectorAll("a")].filter((a) => a.className === "name");
  links[Math.max(links.findIndex((a) => a === document.activeElement) + by, 0)]?.focus();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement) return;
  const inFixture = !!currentRoute().fixture;
  if (event.key === "j" || event.key === "k") {
    if (inFixture) document.getElementById(event.key === "j" ? "next" : "previous")?.click();
    else stepInGrid(event.key === "j" ? 1 : -1);
  } else if (event.key === "Escape" && inFixture) {
    byId("back").click();
  } else if (event.key === "/" && !inFixture) {
    event.preventDefault();
    byId("search").focus();
  }
}

function main() {
  const overview = byId("overview");
  const fixture = h("div", { id: "fixture" });
  const [groups, grid] = [groupsView(), gridView()];
  explainVerdict();
  byId("plain").replaceWith(fill(h("div", "stack"),
    asides(), figures(), report.differences && differencesView(report.differences),
    h("div", "split", groups.element, grid.element),
    report.trend && report.trend.length > 1 && trendsView(report.trend)));
  overview.after(fixture, footer());
  byId("bar").append(themeButton());
  document.addEventListener("keydown", onKey);

  const title = document.title;
  let last = { ...currentRoute(), fixture: "" };
  let overviewScroll = 0;
  function show() {
    const route = currentRoute();
    const focused = document.activeElement?.id ?? "";
    const opened = [...fixture.querySelectorAll("details[id][open]")].map(({ id }) => id);
    if (!last.fixture) overviewScroll = scrollY;
    overview.hidden = !!route.fixture;
    fill(fixture, route.fixture ? fixtureView(route) : []);
    document.title = route.fixture ? `${route.fixture} · reviewtest` : title;
    if (!route.fixture) {
      groups.update(route);
      grid.update(route);
      if (last.fixture) {
        scrollTo(0, overviewScroll);
        [...grid.element.querySelectorAll("a")].find((a) => a.hash === link({ fixture: last.fixture }))?.focus({ preventScroll: true });
      }
      if (route.category !== last.category || route.tag !== last.tag) grid.element.firstElementChild?.scrollIntoView({ block: "nearest" });
    } else if (route.fixture === last.fixture) {
      for (const id of opened) byId(id).setAttribute("open", "");
      document.getElementById(focused)?.focus({ preventScroll: true });
    } else {
      scrollTo(0, 0);
      fixture.querySelector("h1")?.focus({ preventScroll: true });
    }
    last = route;
  }
  history.scrollRestoration = "manual";
  addEventListener("hashchange", show);
  show();
}

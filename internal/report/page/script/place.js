// What the page remembers: where the reader was in each view, and the theme.

const THEME_KEY = "reviewtest-theme";
const POSITIONS_KEY = `reviewtest-positions ${location.pathname}`;

/** Runs code that uses the browser's storage, which a viewer may forbid. @param {() => void} use */
function withStorage(use) {
  try {
    use();
  } catch {
    // The page then remembers only until it is closed.
  }
}

/** Returns the reader's position at each address. A page that is opened afresh has none. */
function loadPositions() {
  /** @type {Map<string, Position>} */
  let positions = new Map();
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (load?.type !== "navigate") {
    withStorage(() => {
      positions = new Map(JSON.parse(sessionStorage.getItem(POSITIONS_KEY) ?? "[]"));
    });
  }
  return positions;
}

/** @param {Map<string, Position>} positions */
function storePositions(positions) {
  withStorage(() => sessionStorage.setItem(POSITIONS_KEY, JSON.stringify([...positions])));
}

/** Returns the ids of the parts that are unfolded. @param {Element} view */
function openParts(view) {
  return [...view.querySelectorAll("details[id][open], .more[id][hidden]")].map(({ id }) => id);
}

/** Unfolds the parts with these ids, and folds the others. @param {Element} view @param {string[]} ids */
function restoreParts(view, ids) {
  for (const part of view.querySelectorAll("details[id]")) part.toggleAttribute("open", ids.includes(part.id));
  for (const id of ids) document.getElementById(id)?.dispatchEvent(new Event("unfold"));
}

function themeButton() {
  const { dataset } = document.documentElement;
  withStorage(() => {
    const saved = localStorage.getItem(THEME_KEY);
    if (saved) dataset.theme = saved;
  });
  const click = () => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    const theme = dark ? "light" : "dark";
    dataset.theme = theme;
    withStorage(() => localStorage.setItem(THEME_KEY, theme));
  };
  return h("button", { id: "theme", class: "button", "aria-label": "Switch between light and dark", click }, "◐");
}

// The address holds the whole state, so that any view can be linked to and the
// back button works.

/** The key in the address for the chosen trial of each side. */
const TRIAL_KEYS = /** @type {const} */ (["before", "trial", "control"]);

/** @returns {Route} */
function currentRoute() {
  const params = new URLSearchParams(location.hash.slice(1));
  const get = (/** @type {string} */ key) => params.get(key) ?? "";
  return {
    fixture: get("fixture"), trial: get("trial"), before: get("before"), control: get("control"),
    category: get("category"), tag: get("tag"), show: get("show"), q: get("q"),
  };
}

/**
 * Returns the address of the overview under today's filters, with changes.
 * @param {Partial<Route>} changes
 */
function link(changes) {
  const route = { ...currentRoute(), fixture: "", trial: "", before: "", control: "", ...changes };
  // A bare "#" would make the browser scroll to the top.
  return `#${String(new URLSearchParams(Object.entries(route).filter(([, value]) => value))) || "all"}`;
}

/**
 * Returns the filter for a category, a tag or the suite.
 * @param {{scope: Scope, name: string}} group
 */
function filterFor({ scope, name }) {
  return { category: scope === "category" ? name : "", tag: scope === "tag" ? name : "" };
}

/**
 * Changes the current view, and adds no step to the history.
 * @param {Partial<Route>} changes
 */
function amend(changes) {
  location.replace(link({ ...currentRoute(), ...changes }));
}

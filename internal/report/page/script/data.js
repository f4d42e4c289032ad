// Reading the page's data, and choosing fixtures from it.

/** @type {Summary} */
const report = JSON.parse(byId("summary").textContent ?? "");
const suite = report.groups[report.groups.length - 1];
const fixtureIndex = new Map(report.fixtures.map((row, i) => [row.name, i]));
const isComparison = report.runs.length > 1;

// The control is the baseline's reviewer, run again. It stands between the baseline and this run.
const CONTROL = 2;
const SIDE_ORDER = [0, CONTROL, 1];
const gridSides = SIDE_ORDER.filter((side) => side === 1 || report.fixtures.some((row) => row.marks[side]));

/** @param {Row} row @returns {Detail} */
function detailOf(row) {
  return JSON.parse(byId(`fixture-${fixtureIndex.get(row.name)}`).textContent ?? "");
}

/** @type {Map<Row, string>} */
const searchTexts = new Map();

/** Returns all that a search looks at. @param {Row} row */
function searchText(row) {
  let text = searchTexts.get(row);
  if (text === undefined) {
    const { title, defects = [], answers = [], diff } = detailOf(row);
    const parts = [
      row.name, title, row.categories, row.tags?.map((tag) => `#${tag}`),
      defects.map((defect) => defect.description),
      answers.map((answer) => [answer.fault, answer.comments?.map((c) => [c.message, c.category, c.place.file])]),
      diff.files?.map((file) => [file.path, file.hunks?.map((hunk) => hunk.lines)]),
    ];
    text = [...new Set(parts.flat(4))].join("\n").toLowerCase();
    searchTexts.set(row, text);
  }
  return text;
}

/** Returns the share of answered trials that were as expected. @param {string} marks */
function goodShare(marks) {
  const answered = marks.replaceAll("e", "");
  return answered ? answered.replace(/[^gko]/g, "").length / answered.length : null;
}

// With a few trials on a side, a smaller move is what one odd answer makes.
const NOTABLE_MOVE = 0.25;

/** Returns how far a fixture moved, if notably: below 0 is worse. @param {Row} row */
function movement(row) {
  /** @param {(number | null)[]} sides */
  const between = ([before, after]) => (before === null || after === null ? 0 : after - before);
  return [row.recall, row.marks.map(goodShare)].map(between).find((move) => Math.abs(move) >= NOTABLE_MOVE) ?? 0;
}

/** @param {string} marks */
function disagree(marks) {
  return new Set(marks.replaceAll("e", "")).size > 1;
}

/** @type {{key: string, label: string, holds: (row: Row) => boolean}[]} */
const SHOWS = [
  { key: "", label: "All", holds: () => true },
  { key: "failed", label: "Failed", holds: (row) => row.status === "fail" },
  { key: "undecided", label: "Undecided", holds: (row) => row.status === "undecided" },
  { key: "errors", label: "Errors", holds: (row) => row.status === "error" || row.marks.join("").includes("e") },
  { key: "moved", label: "Moved", holds: (row) => movement(row) !== 0 },
  { key: "unsteady", label: "Unsteady", holds: (row) => row.marks.some(disagree) },
  { key: "drafts", label: "Drafts", holds: (row) => row.status === "draft" },
];

const headlined = new Set((report.regressions ?? []).flatMap((shift) => (shift.headline && shift.fixtures) || []));

// The headlines' fixtures come first, then other failures, and then what fell
// furthest. Ties stay in order of name.
const worstFirst = report.fixtures
  .map((row) => ({
    row, rank: headlined.has(row.name) ? -1 : ["fail", "undecided", "error", "pass", "draft"].indexOf(row.status),
    moved: movement(row), good: goodShare(row.marks[1]) ?? 0,
  }))
  .sort((a, b) => a.rank - b.rank || Number(!a.moved) - Number(!b.moved) || a.moved - b.moved || a.good - b.good)
  .map(({ row }) => row);

/** Returns the fixtures that pass a route's filters. @param {Route} route */
function chosenFixtures({ category, tag, show, q }) {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const { holds } = SHOWS.find(({ key }) => key === show) ?? SHOWS[0];
  const found = worstFirst.filter((row) =>
    (!category || row.categories?.includes(category)) && (!tag || row.tags?.includes(tag)) && holds(row) &&
    words.every((word) => searchText(row).includes(word)));
  const named = (/** @type {Row} */ row) => words.every((word) => row.name.toLowerCase().includes(word));
  return [...found.filter(named), ...found.filter((row) => !named(row))];
}

// One fixture: why it failed, its trials, and its diff with the chosen answers.

/**
 * Returns the index of the trial to show. Unless one is asked for, it is the one
 * that best shows how the fixture moved.
 * @param {Row} row @param {number} side @param {string} asked
 */
function chosenTrial(row, side, asked) {
  const marks = row.marks[side];
  if (marks[Number(asked) - 1]) return Number(asked) - 1;
  if (side === CONTROL) return marks.indexOf(commonestMark(marks));
  const improved = row.status === "pass" && movement(row) > 0;
  const order = (side === 1) === improved ? "gkronpmie" : "mpniorkge";
  return marks.indexOf([...order].find((mark) => marks.includes(mark)) ?? "");
}

/** @param {string} marks */
function commonestMark(marks) {
  return [...new Set(marks)].sort((a, b) => marks.split(b).length - marks.split(a).length)[0];
}

/** @param {Detail} detail @param {number} side @param {number} chosen */
function trialsView({ trials: all, answers = [] }, side, chosen) {
  const trials = all[side];
  const trial = trials[chosen];
  const answer = answers[trial.answer];
  const alike = trials.filter((other) => other.answer === trial.answer).length;
  const key = TRIAL_KEYS[side];
  const facts = [
    !answer.fault && count((answer.comments?.length ?? 0) + (answer.left_out ?? 0), "comment"),
    alike > 1 && `${alike} trials alike`, trial.ms && duration(trial.ms), trial.replayed && "replayed",
  ].filter(Boolean).map((fact) => ` · ${fact}`);
  const buttons = trials.map((other, i) => {
    const { mark } = answers[other.answer];
    const label = `Trial ${i + 1}: ${MARKS[mark].words}`;
    return h("button", {
      id: `${key}-${i + 1}`, class: `cell ${mark}`, title: label, "aria-label": label,
      "aria-pressed": String(i === chosen), click: () => amend({ [key]: String(i + 1) }),
    }, MARKS[mark].sign);
  });
  const [tone, fault] = answer.mark === "e" ? ["warn", "Error: "] : ["bad", "Invalid answer: "];
  return h("section", `card trials side${side}`,
    h("header", "", h("h2", "", report.sides[side]),
      side === CONTROL && h("span", "legend", "the baseline's reviewer, run again"),
      h("div", { class: "cells", role: "group", "aria-label": `Trials of ${report.sides[side]}` }, buttons)),
    answer.fault && h("p", `notice ${tone}`, h("b", "", fault), answer.fault),
    answer.limit !== undefined &&
      h("p", "notice bad", `Over the limit of ${count(answer.limit, "comment")} (max_total_comments).`),
    !!answer.left_out && h("p", "notice warn", `${count(answer.left_out, "comment")} left out of this page.`),
    h("details", { id: `raw-${key}`, class: "answer" },
      h("summary", "",
        h("span", "", h("b", "", `Trial ${chosen + 1}: ${MARKS[answer.mark].words}`), h("span", "faint", facts)),
        h("span", "opener", "Raw answer")),
      h("pre", { class: "raw", tabindex: 0 }, answer.raw || "(empty)")));
}

/** @param {Row} row @param {Detail} detail */
function problemsView(row, { problems = [], answers }) {
  return problems.map(({ summary, facts }) => {
    const tone = `notice problem ${row.status === "fail" ? "bad" : "warn"}`;
    if (!facts) return h("p", tone, h("b", "", summary));
    // With answers at hand, the threads below tell the same in place.
    return h("details", { class: tone, open: !answers }, h("summary", "", h("b", "", summary)),
      h("dl", "", facts.flatMap(([label, text]) => [h("dt", "", label), h("dd", "", text)])));
  });
}

function backLink() {
  return h("a", { id: "back", href: link({}) }, "← All fixtures");
}

/** @param {Row} row @param {Route} route */
function fixtureNav(row, route) {
  const chosen = chosenFixtures(route);
  const at = chosen.indexOf(row);
  /** @param {string} id @param {string} label @param {Row | undefined} to */
  const step = (id, label, to) =>
    h("a", { id, class: "button", href: to && link({ fixture: to.name }), title: to?.name, "aria-disabled": !to },
      label);
  return h("nav", { class: "steps", "aria-label": "Fixtures" }, backLink(), at >= 0 && [
    h("span", "faint", `${number(at + 1)} of ${number(chosen.length)}`),
    step("previous", "Previous", chosen[at - 1]), step("next", "Next", chosen[at + 1]),
  ]);
}

/** @param {Row} row @param {Defect[]} defects */
function fixtureTitle(row, defects) {
  /** @param {Scope} scope @param {string[]} names */
  const filters = (scope, names = []) => names.map((name) =>
    h("a", { class: "chip", href: link({ ...NO_FILTERS, ...filterFor({ scope, name }) }) },
      groupTitle({ scope, name })));
  const jumps = defects.map((defect, k) => h("button", { class: "chip jump", click: () => {
    byId(`defect-${k}`).closest("details")?.setAttribute("open", "");
    byId(`defect-${k}`).focus({ preventScroll: true });
    byId(`defect-${k}`).scrollIntoView({ block: "center" });
  } }, `◆ ${placeWords(defect.places[0]) || `entry ${defect.id}`}`));
  return h("header", "title", h("h1", { tabindex: -1 }, statusBadge(row), row.name),
    h("p", "chips", filters("category", row.categories), filters("tag", row.tags),
      defects.length === 0 && h("span", "badge", "clean change"), jumps, foldAfter("defects", jumps, 4)));
}

/** @param {Route} route @returns {Child[]} */
function fixtureView(route) {
  const row = report.fixtures[fixtureIndex.get(route.fixture) ?? -1];
  if (!row) {
    const title = `This report has no fixture named ${route.fixture}`;
    return [h("nav", "steps", backLink()), h("h1", { tabindex: -1 }, title)];
  }
  const detail = detailOf(row);
  const { answers = [], defects = [], title, body } = detail;
  const shown = SIDE_ORDER.filter((side) => row.marks[side])
    .map((side) => ({ side, trial: chosenTrial(row, side, route[TRIAL_KEYS[side]]) }));
  const sides = shown.map(({ side, trial }) =>
    ({ index: side, name: report.sides[side], answer: answers[detail.trials[side][trial].answer] }));
  return [
    fixtureNav(row, route), fixtureTitle(row, defects),
    (title || body) && h("div", "request", h("b", "", title),
      body && h("div", { class: "faint", tabindex: body.length > 300 && 0 }, prose(body))),
    row.status === "draft" && h("p", "notice neutral",
      "This fixture is a draft. It is in no total and decides nothing, until its expected.yaml has no draft: true."),
    ...problemsView(row, detail),
    detail.unread && h("p", "notice warn", `The answers could not be read back: ${detail.unread}`),
    h("div", "columns pickers", shown.map(({ side, trial }) => trialsView(detail, side, trial))),
    ...diffView(detail, sides),
  ];
}

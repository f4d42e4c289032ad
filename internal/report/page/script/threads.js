// What is said at one place in a diff: the defects expected there, and each
// side's comments, with why they did or did not count.

/** @typedef {{defects: HTMLElement[], said: HTMLElement[][]}} Thread */

/** @type {Record<Role, {tone: string, label: string}>} */
const ROLES = {
  hit: { tone: "good", label: "✓ Hit" },
  duplicate: { tone: "", label: "Duplicate" },
  allowed: { tone: "", label: "Allowed" },
  forbidden: { tone: "bad", label: "! Forbidden" },
  unlabelled: { tone: "", label: "Unlabelled" },
};

/** Shows a message's code as code and its bold as bold. The rest stays as typed. @param {string} message */
function prose(message) {
  return h("div", "prose", message.split(/(^```.*\n[^]*?^``` *$\n?|`[^`\n]+`|\*\*[^*\n]+\*\*)/m).map((part, i) => {
    if (i % 2 === 0) return part;
    if (part.startsWith("**")) return h("b", "", part.slice(2, -2));
    return part.startsWith("```") ? h("pre", "", part.slice(part.indexOf("\n") + 1, part.lastIndexOf("```"))) : h("code", "", part.slice(1, -1));
  }));
}

/** @param {Answer} answer @param {number} index @param {Defect[]} defects */
function reasons(answer, index, defects) {
  const { role, entry, asks, doubt } = (answer.comments ?? [])[index];
  const lines = (answer.catches ?? []).flatMap(({ caught, comment, why }, k) =>
    comment === index && caught ? [`Counts for entry ${defects[k].id}: ${why}`] : []);
  const closest = defects.filter((_, k) => answer.catches?.[k].comment === index && !answer.catches[k].caught);
  if (role === "duplicate") lines.push(`Repeats a catch of entry ${entry}.`);
  if (role === "allowed") lines.push(`A fair remark, by may_flag entry ${entry}: ${asks}`);
  if (role === "forbidden") lines.push(`Forbidden by must_not_flag entry ${entry}: ${asks}`);
  if (closest.length > 0) lines.push(`Came closest to entry ${closest.map(({ id }) => id).join(", ")}, but did not count.`);
  if (lines.length === 0) lines.push("No entry describes it, so it counts as neither right nor wrong.");
  if (doubt === "judged") lines.push("The judge decided this.");
  if (doubt === "guessed") lines.push("The offline matcher was unsure; reviewtest label settles it.");
  return lines;
}

/** @param {Side} side @param {number} index @param {Defect[]} defects */
function commentCard({ name, answer }, index, defects) {
  const comment = (answer.comments ?? [])[index];
  const { tone, label } = ROLES[comment.role];
  return h("article", `comment ${tone}`,
    h("header", "", h("b", "", name), h("span", `badge ${tone}`, label),
      h("span", "faint", [comment.severity, comment.category, placeWords(comment)].filter(Boolean).join(" · "))),
    prose(comment.message),
    h("footer", "", reasons(answer, index, defects).map((line) => h("p", "", line))));
}

/** Says what became of a defect, where no comment beside it does. @param {Side} side @param {number} k @param {Defect} defect */
function outcomeCard({ name, answer }, k, defect) {
  /** @param {string} tone @param {string} label @param {string} why */
  const card = (tone, label, why) =>
    h("article", `comment outcome ${tone}`, h("header", "", h("b", "", name), h("span", `badge ${tone}`, label)), h("p", "prose", why));
  const result = answer.catches?.[k];
  if (answer.mark === "e") return card("warn", "No answer", "An error counts as neither a catch nor a miss.");
  if (!result) return card("bad", "✕ Missed", "The answer was invalid.");
  if (!result.caught) return card(defect.known_miss ? "" : "bad", defect.known_miss ? "– Known miss" : "✕ Missed", result.why);
  const place = placeWords(answer.comments?.[result.comment] ?? {});
  return card("good", "✓ Caught", place ? `By the comment at ${place}.` : "By a comment on the whole change.");
}

/** @param {Defect} defect @param {number} k */
function defectCard(defect, k) {
  const counts = [0, 1].filter((side) => defect.trials[side]).map((side) => `${report.sides[side]} ${defect.caught[side]} of ${defect.trials[side]}`);
  return h("div", { class: "defect", id: `defect-${k}`, tabindex: -1 },
    h("p", "", h("b", "", `◆ Expected: entry ${defect.id}`), defect.category && h("span", "badge", defect.category),
      defect.known_miss && h("span", "badge", "known miss"), counts.length > 0 && h("span", "faint caught", `caught: ${counts.join(", ")}`)),
    defect.description ? h("details", "", h("summary", "", defect.description), h("p", "faint", `Met by: ${defect.asks}`)) : h("p", "", defect.asks));
}

/**
 * Sorts the defects and comments into threads.
 * @param {Defect[]} defects
 * @param {Side[]} sides
 * @param {(place: Place) => string} anchorOf Returns the key of the thread for a place.
 */
function threadsOf(defects, sides, anchorOf) {
  /** @type {Map<string, Thread>} */
  const threads = new Map();
  const at = (/** @type {string} */ anchor) => {
    const thread = threads.get(anchor) ?? { defects: [], said: sides.map(() => []) };
    threads.set(anchor, thread);
    return thread;
  };
  const overlap = (/** @type {Place} */ a, /** @type {Place} */ b) =>
    a.file === b.file && (a.start ?? Infinity) <= (b.end ?? 0) && (b.start ?? Infinity) <= (a.end ?? 0);
  const homes = defects.map((defect) => anchorOf(defect.places[0]));
  defects.forEach((defect, k) => at(homes[k]).defects.push(defectCard(defect, k)));
  sides.forEach((side, column) => {
    const { comments = [], catches = [] } = side.answer;
    // A comment on part of a defect's lines joins its thread, so that the sides line up.
    const anchors = comments.map((comment) => homes[defects.findIndex((defect) => overlap(defect.places[0], comment))] ?? anchorOf(comment));
    defects.forEach((defect, k) => {
      if (!catches[k]?.caught || anchors[catches[k].comment] !== homes[k]) at(homes[k]).said[column].push(outcomeCard(side, k, defect));
    });
    anchors.forEach((anchor, i) => at(anchor).said[column].push(commentCard(side, i, defects)));
  });
  return threads;
}

/** @param {Thread | undefined} thread */
function threadView(thread) {
  return thread && h("div", "thread", thread.defects, thread.said.length > 0 && h("div", "columns", thread.said.map((cards) => h("div", "", cards))));
}

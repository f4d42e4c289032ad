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
    comment === index ? [`${caught ? "Counts for" : "Closest to"} entry ${defects[k].id}: ${why}`] : []);
  if (role === "duplicate") lines.push(`Repeats a catch of entry ${entry}.`);
  if (role === "allowed") lines.push(`A fair remark, by may_flag entry ${entry}: ${asks}`);
  if (role === "forbidden") lines.push(`Forbidden by must_not_flag entry ${entry}: ${asks}`);
  if (lines.length === 0) lines.push("No entry describes it, so it counts as neither right nor wrong.");
  if (doubt === "judged") lines.push("The judge decided this.");
  if (doubt === "guessed") lines.push("The offline matcher was unsure; reviewtest label settles it.");
  return lines;
}

/** @param {Defect} defect */
function missOf(defect) {
  return defect.known_miss ? { tone: "neutral", label: `– Known miss: entry ${defect.id}` } : { tone: "bad", label: `✕ Missed entry ${defect.id}` };
}

/**
 * @param {Side} side @param {number} index @param {Defect[]} defects
 * @param {Defect | undefined} missed The defect of this thread that it failed to catch.
 * @param {boolean} inFile Whether it is shown within its file.
 */
function commentCard({ name, answer }, index, defects, missed, inFile) {
  const comment = (answer.comments ?? [])[index];
  const { tone, label } = ROLES[comment.role];
  const miss = missed && missOf(missed);
  const place = placeWords(inFile ? { ...comment, file: undefined } : comment);
  return h("article", `comment ${miss?.tone === "bad" ? "bad" : tone}`,
    h("header", "", h("b", "", name), miss && h("span", `badge ${miss.tone}`, miss.label), h("span", `badge ${tone || "neutral"}`, label),
      h("span", "faint", [comment.severity, comment.category, place].filter(Boolean).join(" · "))),
    prose(comment.message),
    h("footer", "", reasons(answer, index, defects).map((line) => h("p", "", line))));
}

/** Says what became of a defect, where no comment beside it does. @param {Side} side @param {number} k @param {Defect} defect */
function outcomeCard({ name, answer }, k, defect) {
  /** @param {string} tone @param {string} label @param {string} why */
  const card = (tone, label, why) =>
    h("article", `comment outcome ${tone}`, h("header", "", h("b", "", name), h("span", `badge ${tone}`, label)), h("p", "prose", why));
  const result = answer.catches?.[k];
  const place = placeWords(answer.comments?.[result?.comment ?? -1] ?? {});
  if (answer.mark === "e") return card("warn", "No answer", "An error counts as neither a catch nor a miss.");
  if (!result) return card(missOf(defect).tone, missOf(defect).label, "The answer was invalid.");
  if (!result.caught) return card(missOf(defect).tone, missOf(defect).label, result.comment < 0 ? result.why : `The closest comment is ${place ? `at ${place}` : "on the whole change"}: ${result.why}`);
  return card("good", `✓ Caught entry ${defect.id}`, place ? `By the comment at ${place}.` : "By a comment on the whole change.");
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
    /** @type {Map<number, Defect>} */
    const nearMisses = new Map();
    defects.forEach((defect, k) => {
      const { caught = false, comment = -1 } = catches[k] ?? {};
      if (anchors[comment] !== homes[k] || (!caught && comments[comment].role === "hit")) at(homes[k]).said[column].push(outcomeCard(side, k, defect));
      else if (!caught) nearMisses.set(comment, defect);
    });
    anchors.forEach((anchor, i) => at(anchor).said[column].push(commentCard(side, i, defects, nearMisses.get(i), anchor !== "")));
  });
  return threads;
}

/** @param {Thread | undefined} thread */
function threadView(thread) {
  return thread && h("div", "thread", thread.defects, thread.said.length > 0 && h("div", "columns", thread.said.map((cards) => h("div", "", cards))));
}

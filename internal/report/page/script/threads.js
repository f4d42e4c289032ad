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

/** @param {Answer} answer @param {number} index @param {Defect[]} defects */
function reasons(answer, index, defects) {
  const { role, entry, asks, doubt, merit, reason } = (answer.comments ?? [])[index];
  const lines = (answer.catches ?? []).flatMap(({ caught, comment, why }, k) =>
    comment === index ? [`${caught ? "Counts for" : "Closest to"} entry ${defects[k].id}: ${why}`] : []);
  if (role === "duplicate") lines.push(`Repeats a catch of entry ${entry}.`);
  if (role === "allowed") lines.push(`A fair remark, by may_flag entry ${entry}: ${asks}`);
  if (role === "forbidden") lines.push(`Forbidden by must_not_flag entry ${entry}: ${asks}`);
  if (merit) lines.push(`The judge calls it ${merit === "nit" ? "a nit" : merit}${reason ? `: ${reason}` : "."}`);
  if (lines.length === 0) lines.push("No entry describes it, so it counts as neither right nor wrong.");
  if (doubt === "judged") lines.push("The judge decided this.");
  if (doubt === "guessed") lines.push("This is a guess: the rules were unsure, and no judge has decided.");
  return lines;
}

/** Gives the command that counts a comment for a missed defect. */
function offerView(/** @type {Offer} */ offer, /** @type {Side} */ side, /** @type {Defect[]} */ defects) {
  const command = offer.commands[side.index];
  return command && h("div", "offer",
    h("p", "", `If this comment does report entry ${defects[offer.defect].id}, accept it:`), commandView(command),
    offer.unmet && h("p", "faint", "The entry also asks for ",
      offer.unmet.flatMap((condition, i) => [i > 0 && " and ", h("code", "", condition)]),
      ". If the comment still does not count, change that in expected.yaml."));
}

/** @param {Defect} defect */
function missOf(defect) {
  if (defect.known_miss) return { tone: "neutral", label: `– Known miss: entry ${defect.id}` };
  return { tone: "bad", label: `✕ Missed entry ${defect.id}` };
}

/**
 * @param {Side} side @param {number} index @param {Defect[]} defects
 * @param {Defect | undefined} missed The defect of this thread that it failed to catch.
 * @param {boolean} inFile Whether it is shown within its file.
 */
function commentCard(side, index, defects, missed, inFile) {
  const { name, answer } = side;
  const comment = (answer.comments ?? [])[index];
  const { tone, label } = ROLES[comment.role];
  const miss = missed && missOf(missed);
  const misplaced = answer.catches?.some((result) => result.misplaced && result.comment === index);
  const place = placeWords(inFile ? { ...comment.place, file: undefined } : comment.place);
  return h("article", `comment ${miss?.tone === "bad" ? "bad" : tone}`,
    h("header", "", h("b", "", name), miss && h("span", `badge ${miss.tone}`, miss.label),
      h("span", `badge ${tone || "neutral"}`, label), misplaced && h("span", "badge warn", "↕ Off the lines"),
      h("span", "faint", [comment.severity, comment.category, place].filter(Boolean).join(" · "))),
    prose(comment.message),
    h("footer", "", reasons(answer, index, defects).map((line) => h("p", "", line))),
    comment.offers?.map((offer) => offerView(offer, side, defects)));
}

/**
 * Says what became of a defect, where no comment beside it does.
 * @param {Side} side @param {number} k @param {Defect} defect
 */
function outcomeCard({ name, answer }, k, defect) {
  /** @param {{tone: string, label: string}} outcome @param {string} why */
  const card = ({ tone, label }, why) => h("article", `comment outcome ${tone}`,
    h("header", "", h("b", "", name), h("span", `badge ${tone}`, label)), h("p", "prose", why));
  const result = answer.catches?.[k];
  const place = placeWords(answer.comments?.[result?.comment ?? -1]?.place ?? {});
  const where = place ? `at ${place}` : "on the whole change";
  if (answer.mark === "e") {
    return card({ tone: "warn", label: "No answer" }, "An error counts as neither a catch nor a miss.");
  }
  if (!result) return card(missOf(defect), "The answer was invalid.");
  if (!result.caught) {
    return card(missOf(defect), result.comment < 0 ? result.why : `The closest comment is ${where}: ${result.why}`);
  }
  const label = `✓ Caught entry ${defect.id}${result.misplaced ? ", off its lines" : ""}`;
  return card({ tone: result.misplaced ? "warn" : "good", label }, `By the comment ${where}.`);
}

/** @param {Defect} defect @param {number} k */
function defectCard(defect, k) {
  const counts = SIDE_ORDER.filter((side) => defect.trials[side])
    .map((side) => `${report.sides[side]} ${defect.caught[side]} of ${defect.trials[side]}`);
  const misplaced = defect.misplaced ? ` (${defect.misplaced} off the lines)` : "";
  return h("div", { class: "defect", id: `defect-${k}`, tabindex: -1 },
    h("p", "", h("b", "", `◆ Expected: entry ${defect.id}`), defect.category && h("span", "badge", defect.category),
      defect.known_miss && h("span", "badge", "known miss"),
      counts.length > 0 && h("span", "faint caught", `caught: ${counts.join(", ")}${misplaced}`)),
    defect.description
      ? h("details", "", h("summary", "", defect.description), h("p", "faint", `Met by: ${defect.asks}`))
      : h("p", "", defect.asks));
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
    const anchors = comments.map(({ place }) =>
      homes[defects.findIndex((defect) => overlap(defect.places[0], place))] ?? anchorOf(place));
    /** @type {Map<number, Defect>} */
    const nearMisses = new Map();
    defects.forEach((defect, k) => {
      const { caught = false, comment = -1 } = catches[k] ?? {};
      const toldHere = anchors[comment] === homes[k] && (caught || comments[comment].role !== "hit");
      if (!toldHere) at(homes[k]).said[column].push(outcomeCard(side, k, defect));
      else if (!caught) nearMisses.set(comment, defect);
    });
    anchors.forEach((anchor, i) =>
      at(anchor).said[column].push(commentCard(side, i, defects, nearMisses.get(i), anchor !== "")));
  });
  return threads;
}

/** @param {Thread | undefined} thread */
function threadView(thread) {
  return thread && h("div", "thread", thread.defects,
    thread.said.length > 0 && h("div", "columns", thread.said.map((cards) => h("div", "", cards))));
}

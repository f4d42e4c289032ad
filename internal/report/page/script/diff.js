// A fixture's diff, with the threads on their lines.

/** Returns a hunk's lines with their numbers, which are 0 on a side that lacks the line. @param {Hunk} hunk */
function numbered(hunk) {
  let [before, after] = [hunk.old, hunk.new];
  return hunk.lines.map((line) => ({
    op: line[0], text: line.slice(1), before: line[0] === "+" ? 0 : before++, after: line[0] === "-" ? 0 : after++,
  }));
}

/** @param {{op: string, before: number, after: number}} line @param {string} mark @param {Child[]} code */
function lineView({ op, before, after }, mark, code) {
  const title = mark === "also" && "Another right place for a comment on an expected defect";
  return h("div", { class: `line ${op === "+" ? "added" : op === "-" ? "removed" : ""} ${mark}`, title },
    h("span", "no", before || ""), h("span", "no", after || ""), h("span", "op", op), h("code", "", code));
}

/** @param {Hunk} hunk */
function hunkHeading(hunk) {
  return h("div", "hunk", `@@ -${hunk.old} +${hunk.new} @@ ${hunk.section ?? ""}`);
}

/** @param {DiffFile} file */
function fileHeading({ path, note, added, removed }) {
  return [
    h("b", "", path), note && h("span", "badge", note),
    added + removed > 0 && h("span", "sizes", h("span", "plus", `+${added}`), " ", h("span", "minus", `−${removed}`)),
  ];
}

/** @param {DiffFile} file */
function leftOutView(file) {
  return !!file.left_out && h("div", "hunk", `${count(file.left_out, "line")} left out`);
}

/** @param {Place} place @param {number} line */
function covers({ start = 0, end = 0 }, line) {
  return line > 0 && start <= line && line <= end;
}

/**
 * @param {DiffFile} file
 * @param {Place[][]} expected The defects' own places in this file, and their other right places.
 * @param {(line: number) => Thread | undefined} threadAt Line 0 is the file as a whole.
 */
function fileView(file, [own, others], threadAt) {
  const rows = (file.hunks ?? []).flatMap((hunk) => {
    const [paintOld, paintNew] = [highlighter(file.path), highlighter(file.path)];
    const lines = numbered(hunk).flatMap((line) => {
      const { op, text, after } = line;
      if (op === " ") paintOld(text); // to follow the old side's open comments
      const within = (/** @type {Place[]} */ places) => places.some((place) => covers(place, after));
      const mark = within(own) ? "expected" : within(others) ? "also" : "";
      const row = lineView(line, mark, op === "-" ? paintOld(text) : paintNew(text));
      return [row, after > 0 && threadView(threadAt(after))];
    });
    return [hunkHeading(hunk), ...lines];
  });
  return h("details", { class: "file card", open: true },
    h("summary", "", fileHeading(file)), threadView(threadAt(0)), rows, leftOutView(file));
}

/** @param {Detail} detail @param {Side[]} sides */
function diffView({ diff, defects = [] }, sides) {
  const files = diff.files ?? [];
  const shown = files.map((file) => (file.hunks ?? []).flatMap(numbered).map(({ after }) => after));
  /** @param {DiffFile} file @param {Place} place */
  const names = (file, place) => !!place.file && (place.file === file.path || place.file === file.old_path);

  /**
   * A place's thread is under its last line that shows, or else on its file, or else on the change.
   * @param {Place} place
   */
  function anchorOf(place) {
    let anchor = "";
    for (const [i, file] of files.entries()) {
      if (!names(file, place)) continue;
      const line = shown[i].filter((n) => covers(place, n)).at(-1);
      if (line) return `${i}:${line}`;
      anchor ||= `${i}:0`;
    }
    return anchor;
  }

  const threads = threadsOf(defects, sides, anchorOf);
  const take = (/** @type {string} */ anchor) => {
    const thread = threads.get(anchor);
    threads.delete(anchor); // hunks may overlap
    return thread;
  };
  const places = [defects.map((defect) => defect.places[0]), defects.flatMap((defect) => defect.places.slice(1))];
  const general = threadView(take(""));
  const cut = [
    diff.lines_left_out && count(diff.lines_left_out, "line"),
    diff.files_left_out && count(diff.files_left_out, "file"),
  ].filter(Boolean).join(" and ");
  const heading = files.length > 0 ? "On the whole change, or on files outside it" : "Expected defects and comments";
  return [
    cut && h("p", "notice warn",
      `This diff is too large to show whole: ${cut} left out. The fixture's diff.patch has it all.`),
    general && h("section", "file card", h("h2", "", heading), general),
    ...files.map((file, i) => {
      const here = places.map((list) => list.filter((place) => names(file, place)));
      return fileView(file, here, (line) => take(`${i}:${line}`));
    }),
    diff.text && h("pre", "card raw", diff.text),
    files.length === 0 && !diff.text && h("p", "faint", "This fixture has no diff."),
  ];
}

// The diffs of the reviewer's prompts and watched files.

// A diff of more than this many lines on the screen, or past this many files, starts folded.
const EDIT_LINES_OPEN = 16;
const EDIT_FILES_OPEN = 3;
const EDIT_LINE_WIDTH = 140;

/** Marks the words of a line that the other lacks, between their common start and end. */
function changedPart(/** @type {string} */ text, /** @type {string} */ other) {
  const [ours, theirs] = [text, other].map((line) => line.split(/(\s+|[\p{P}\p{S}])/u).filter(Boolean));
  const most = Math.min(ours.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < most && ours[start] === theirs[start]) start++;
  while (start + end < most && ours.at(-1 - end) === theirs.at(-1 - end)) end++;
  const join = (/** @type {number} */ from, /** @type {number} */ to) => ours.slice(from, to).join("");
  const [head, middle] = [join(0, start), join(start, ours.length - end)];
  const tail = join(ours.length - end, ours.length);
  return head.length + tail.length < middle.length ? [text] : [head, middle && h("mark", "", middle), tail];
}

/** Pairs removed lines with as many added ones that follow, by their indexes. @param {Hunk} hunk */
function replacements(hunk) {
  /** @type {Map<number, number>} */
  const pairs = new Map();
  for (const found of hunk.lines.map((line) => line[0]).join("").matchAll(/(-+)(\++)/g)) {
    const size = found[1].length === found[2].length ? found[1].length : 0;
    for (let i = found.index; i < found.index + size; i++) pairs.set(i, i + size).set(i + size, i);
  }
  return pairs;
}

/** @param {DiffFile} file @param {number} index */
function editView(file, index) {
  if (!file.hunks) return h("div", "file card", h("h2", "", fileHeading(file)));
  const rows = file.hunks.flatMap((hunk) => {
    const [lines, pairs] = [numbered(hunk), replacements(hunk)];
    return [hunkHeading(hunk), ...lines.map((line, i) => {
      const other = lines[pairs.get(i) ?? -1];
      return lineView(line, "", other ? changedPart(line.text, other.text) : [line.text]);
    })];
  });
  const height = rows.reduce((sum, row) => sum + Math.ceil((row.textContent ?? "").length / EDIT_LINE_WIDTH), 0);
  const open = height <= EDIT_LINES_OPEN && index < EDIT_FILES_OPEN;
  return h("details", { id: `edit-${index}`, class: "file card", open },
    h("summary", "", fileHeading(file)), rows, leftOutView(file));
}

/** @param {DiffFile[]} files */
function editsView(files) {
  const views = files.map(editView);
  return files.length > 0 && h("section", { id: "edits", class: "stack", "aria-label": "Edits to the reviewer" },
    views, foldAfter("edits", views, 6));
}

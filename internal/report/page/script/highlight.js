// A small syntax highlighter. Most languages differ only in their comments and
// keywords, and a hunk may start anywhere, so it aims no higher than that.

const KEYWORDS = new Set(`abstract and as assert async await begin break case catch chan class const continue def
  default defer del do done elif else elsif end enum esac except export extends fi final finally fn for foreach from
  fun func function go if impl implements import in instanceof interface is lambda let loop match module mut namespace
  new not or override package pass private protected pub public raise range readonly rescue return select static
  struct super switch synchronized then throw throws trait try type typeof unless use using val var void when while
  with yield`.split(/\s+/));
const SQL_KEYWORDS = new Set(`add alter and as begin by case column commit concurrently constraint create default
  delete distinct drop else end exists foreign from group having if in index inner insert into is join key left like
  limit not on or order primary references rename returning select set table then union unique update using values
  when where with`.split(/\s+/));
const DOCKER_KEYWORDS = new Set(
  "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL RUN USER VOLUME WORKDIR".split(" "));
const CONSTANTS = new Set("true false null nil undefined None True False NULL self this".split(" "));

/** @param {string} word */
function isKeyword(word) {
  return KEYWORDS.has(word);
}

/**
 * `blocks` gives the end of each comment or string that may span lines, by its start.
 * @typedef {{files: RegExp, comment: string, blocks: Record<string, string>,
 *   keyword: (word: string) => boolean}} Language
 * @type {Language[]}
 */
const LANGUAGES = [
  { files: /\.pyi?$/, comment: "#", blocks: { '"""': '"""', "'''": "'''" }, keyword: isKeyword },
  { files: /\.(rb|rake|sh|bash|zsh|pl|exs?|r|tf|ps1)$/, comment: "#", blocks: {}, keyword: isKeyword },
  { files: /\.(go|[cm]?[jt]sx?|vue|svelte)$/, comment: "//", blocks: { "/*": "*/", "`": "`" }, keyword: isKeyword },
  {
    files: /\.(java|kts?|scala|groovy|gradle|swift|cs|dart|rs|php|[ch](pp|xx)?|cc|mm?|proto|sol|zig)$/,
    comment: "//", blocks: { "/*": "*/", '"""': '"""' }, keyword: isKeyword,
  },
  { files: /\.sql$/, comment: "--", blocks: { "/*": "*/" }, keyword: (word) => SQL_KEYWORDS.has(word.toLowerCase()) },
  { files: /(docker|container)file[^/]*$/, comment: "#", blocks: {}, keyword: (word) => DOCKER_KEYWORDS.has(word) },
  {
    files: /(\.(ya?ml|toml|ini|cfg|conf|env|properties|mk)|makefile)$/,
    comment: "#", blocks: {}, keyword: () => false,
  },
  { files: /\.(jsonc?|s?css|less)$/, comment: "//", blocks: { "/*": "*/" }, keyword: () => false },
];

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d[\w.]*|[\w$]+|\s+|[^]/y;

/** @param {Language} language @param {string} token @param {string | undefined} next The character after it. */
function tokenKind(language, token, next) {
  if (token.length > 1 && /^["']/.test(token)) return "string";
  if (/^\d/.test(token) || CONSTANTS.has(token)) return "constant";
  if (language.keyword(token)) return "keyword";
  return next === "(" && /^\w/.test(token) ? "call" : "";
}

/**
 * Returns a function that highlights the lines of one side of a hunk, in order.
 * @param {string} path
 * @returns {(line: string) => Child[]}
 */
function highlighter(path) {
  const language = LANGUAGES.find(({ files }) => files.test(path.toLowerCase()));
  if (!language) return (line) => [line];
  const starts = Object.keys(language.blocks);
  let open = "";
  return (line) => {
    /** @type {Child[]} */
    const parts = [];
    let plainFrom = 0;
    for (let at = 0, end = 0; at < line.length; at = end) {
      const start = open ? "" : starts.find((text) => line.startsWith(text, at));
      let kind = "comment";
      if (start !== undefined) {
        open ||= start;
        const close = language.blocks[open];
        const found = line.indexOf(close, at + start.length);
        if (open !== "/*") kind = "string";
        end = found < 0 ? line.length : found + close.length;
        if (found >= 0) open = "";
      } else if (line.startsWith(language.comment, at) && !/[\w:$\\]/.test(line[at - 1] ?? "")) {
        end = line.length;
      } else {
        TOKEN.lastIndex = at;
        const token = TOKEN.exec(line)?.[0] ?? line[at];
        end = at + token.length;
        kind = line[at - 1] === "." && language.keyword(token) ? "" : tokenKind(language, token, line[end]);
      }
      if (kind) {
        parts.push(line.slice(plainFrom, at), h("span", `t-${kind}`, line.slice(at, end)));
        plainFrom = end;
      }
    }
    return [...parts, line.slice(plainFrom)];
  };
}

// The page's data, as summary.go, detail.go, answer.go and excerpt.go write it.
// A pair holds "before" and then "after".

/**
 * @typedef {{count: number, total: number, value: number, low: number, high: number}} Rate
 * @typedef {"fixture" | "category" | "tag" | "suite"} Scope
 * @typedef {"g" | "m" | "p" | "k" | "n" | "r" | "i" | "e"} Mark
 * @typedef {"hit" | "duplicate" | "allowed" | "forbidden" | "unlabelled"} Role
 *
 * @typedef {{scope: Scope, name: string, entry?: string, metric: string, before_rate: Rate,
 *   after_rate: Rate, fixtures: string[], headline: boolean, summary: string}} Shift
 * @typedef {Shift & {delta: number, low: number, high: number, proven: boolean, measure: string}} Difference
 * @typedef {{scope: Scope, name: string, fixtures: number, trials: number, recall: Rate,
 *   before?: Rate, findings: Record<Role, number>}} Group
 * @typedef {{finished: string, verdict: string, recall?: number, noise: number, cost: number,
 *   ms: number, changes?: string[]}} Point
 * @typedef {{name: string, status: "pass" | "fail" | "error", categories?: string[], tags?: string[],
 *   marks: [string, string], recall: [number | null, number | null]}} Row
 * @typedef {{input_tokens?: number, output_tokens?: number, cost?: number}} Usage
 * @typedef {{calls: {made: number, cached: number, errors: number}, usage_per_review: Usage,
 *   latency: {median_ms: number, p95_ms: number}}} Run
 * @typedef {Run & {verdict: string, headlines: string[], other?: Run, sides: [string, string],
 *   runs: {reviewer: string, spending: string, log: string}[],
 *   regressions: Shift[] | null, gains: Shift[] | null, ungated?: Shift[], suspicions?: Shift[],
 *   floors?: {scope: Scope, name: string, summary: string}[], differences?: Difference[],
 *   groups: Group[], changes?: string[], notes?: string[], next?: {why: string, command: string}[],
 *   against?: {unchecked?: string, edits: {file: string, summary: string}[]},
 *   precision?: [number, number], trend?: Point[], fixtures: Row[]}} Summary
 *
 * @typedef {{file?: string, start?: number, end?: number}} Place
 * @typedef {{id: string, category?: string, description?: string, asks: string, places: Place[],
 *   known_miss?: boolean, caught: [number, number], trials: [number, number]}} Defect
 * @typedef {Place & {message: string, category?: string, severity?: string, role: Role,
 *   entry?: string, asks?: string, doubt?: "judged" | "guessed"}} Remark
 * @typedef {{caught: boolean, comment: number, why: string}} Catch
 * @typedef {{mark: Mark, raw?: string, fault?: string, comments?: Remark[], left_out?: number,
 *   limit?: number, catches?: Catch[]}} Answer
 * @typedef {{answer: number, ms?: number, replayed?: boolean}} Trial
 * @typedef {{old: number, new: number, section?: string, lines: string[]}} Hunk
 * @typedef {{path: string, old_path?: string, note?: string, added: number, removed: number,
 *   hunks?: Hunk[], left_out?: number}} DiffFile
 * @typedef {{files?: DiffFile[], text?: string, lines_left_out?: number, files_left_out?: number}} Excerpt
 * @typedef {{title?: string, body?: string, problems?: {summary: string, facts?: [string, string][]}[],
 *   defects?: Defect[], diff: Excerpt, answers?: Answer[], trials: [Trial[], Trial[]], unread?: string}} Detail
 */

/**
 * What the address holds after its "#". An empty text is not set.
 * @typedef {{fixture: string, trial: string, before: string,
 *   category: string, tag: string, show: string, q: string}} Route
 */

/**
 * The answer that is shown for one side of a fixture.
 * @typedef {{name: string, answer: Answer}} Side
 */

// The page's data, as the Go files of this package write it. A list by side holds
// "before", "after" and then the control.

/**
 * @typedef {{text: string, value: number, low: number, high: number}} Rate
 * @typedef {"fixture" | "category" | "tag" | "suite"} Scope
 * @typedef {"g" | "m" | "p" | "k" | "o" | "n" | "r" | "i" | "e"} Mark
 * @typedef {"hit" | "duplicate" | "allowed" | "forbidden" | "unlabelled"} Role
 * @typedef {"pass" | "fail" | "error" | "undecided" | "draft"} Status
 *
 * @typedef {{scope: Scope, name: string, entry?: string, metric: string, measure: string, before?: Rate,
 *   after?: Rate, amount?: {before: number, after: number}, fixtures?: string[], headline: boolean,
 *   summary: string}} Shift
 * @typedef {{shift: Shift, delta: number, low: number, high: number, proven: boolean, better: boolean}} Difference
 * @typedef {{margin: number, verdict: "no_worse" | "worse" | "undecided", delta: number, low: number,
 *   high: number, others_low: number, others_high: number}} Margin
 * @typedef {{scope: Scope, name: string, fixtures: number, trials: number, recall?: Rate, before?: Rate,
 *   guessed?: {low: number, high: number}, misplaced?: number, findings: Record<Role, number>}} Group
 * @typedef {{finished: string, verdict: string, recall?: number, noise: number, cost: number,
 *   ms: number, changes?: string[]}} Point
 * @typedef {{name: string, status: Status, categories?: string[], tags?: string[],
 *   marks: string[], recall: [number | null, number | null]}} Row
 * @typedef {{reviewer: string, spending: string, log: string,
 *   calls: {made: number, cached: number, errors: number, control?: number},
 *   review: {input_tokens?: number, output_tokens?: number, cost?: number},
 *   latency: {median_ms: number, p95_ms: number}}} Run
 * @typedef {{verdict: string, headlines: string[], sides: string[], runs: Run[],
 *   regressions?: Shift[], gains?: Shift[], ungated?: Shift[], suspicions?: Shift[], upstream?: Shift[],
 *   floors?: {scope: Scope, name: string, summary: string}[], differences?: Difference[], margin?: Margin,
 *   groups: Group[], precision?: [number, number], figures?: [string, string, string][],
 *   errors?: {text: string, fixtures: string[]}[], changes?: string[], edits?: DiffFile[], notes?: string[],
 *   next?: {why: string, command: string}[],
 *   against?: {unchecked?: string, edits: {file: string, summary: string}[]},
 *   sorted?: {value: number, right: number, nit: number, wrong: number, unsorted: number},
 *   trend?: Point[], fixtures: Row[]}} Summary
 *
 * @typedef {{file?: string, start?: number, end?: number}} Place
 * @typedef {{id: string, category?: string, description?: string, asks: string, places: Place[],
 *   known_miss?: boolean, caught: number[], trials: number[], misplaced?: number}} Defect
 * @typedef {{defect: number, commands: string[], unmet?: string[]}} Offer
 * @typedef {{place: Place, message: string, category?: string, severity?: string, role: Role,
 *   entry?: string, asks?: string, doubt?: "judged" | "guessed", offers?: Offer[],
 *   merit?: "right" | "nit" | "wrong", reason?: string}} Remark
 * @typedef {{caught: boolean, misplaced?: boolean, comment: number, why: string}} Catch
 * @typedef {{mark: Mark, raw?: string, fault?: string, comments?: Remark[], left_out?: number,
 *   limit?: number, catches?: Catch[]}} Answer
 * @typedef {{answer: number, ms?: number, replayed?: boolean}} Trial
 * @typedef {{old: number, new: number, section?: string, lines: string[]}} Hunk
 * @typedef {{path: string, old_path?: string, note?: string, added: number, removed: number,
 *   hunks?: Hunk[], left_out?: number}} DiffFile
 * @typedef {{files?: DiffFile[], text?: string, lines_left_out?: number, files_left_out?: number}} Excerpt
 * @typedef {{title?: string, body?: string, problems?: {summary: string, facts?: [string, string][]}[],
 *   defects?: Defect[], diff: Excerpt, answers?: Answer[], trials: Trial[][], unread?: string}} Detail
 */

/**
 * What the address holds after its "#". An empty text is not set.
 * @typedef {{fixture: string, trial: string, before: string, control: string,
 *   category: string, tag: string, show: string, q: string}} Route
 */

/**
 * How far the page and the grid are scrolled, how many rows the grid has, and what is unfolded.
 * @typedef {{top: number, rows: number}} GridPosition
 * @typedef {{top: number, grid: GridPosition, open: string[]}} Position
 */

/**
 * The answer that is shown for one side of a fixture.
 * @typedef {{index: number, name: string, answer: Answer}} Side
 */

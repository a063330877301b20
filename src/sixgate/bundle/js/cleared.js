// What the sentinel tells the backstop. It outlives both rows, which load again when settings change.

/** The tool calls that may run. */
export const cleared = new WeakSet()

/** The rows that have `sentinelEnabled: false`. */
export const switchedOff = new Set()

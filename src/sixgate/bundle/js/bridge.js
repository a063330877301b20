// The one Python child that both rows share. It starts at the first message, and again after it is lost.
import { BridgeError, Child, unavailable } from './child.js'

const PING_MS = 5000
// A Python that cannot start is not tried again for every event.
const RETRY_MS = 1000

const rows = new Set()
const handlers = new Map()
let child
let failedStart

function running() {
  if (child) return child
  if (performance.now() - failedStart?.at < RETRY_MS) throw failedStart.error
  try {
    child = new Child(handlers, lost)
  } catch (error) {
    failedStart = { at: performance.now(), error }
    throw error
  }
  const started = child
  for (const row of rows) row.onStart?.()
  return started
}

function lost(error) {
  if (!child.greeted && rows.size) failedStart = { at: performance.now(), error }
  child = undefined
  for (const row of rows) row.onExit?.(error)
}

async function call(method, params, { deadlineMs = 5000, restartIfLate = false } = {}) {
  const asked = running()
  try {
    return await asked.call(method, params, deadlineMs)
  } catch (error) {
    if (error.code !== 'deadline') throw error
    const hung = unavailable(`its Python gave no answer within ${deadlineMs / 1000} s`)
    if (restartIfLate) asked.end(hung)
    else asked.call('ping', null, PING_MS).catch(() => asked.end(hung))
    throw restartIfLate ? hung : error
  }
}

function notify(method, params) {
  try {
    running().notify(method, params)
    return true
  } catch (error) {
    if (error instanceof BridgeError) return false
    throw error
  }
}

/**
 * Join the bridge for as long as the row `ctx` lives. Joining starts nothing.
 *
 * - `row.handlers`: `{method: async (params, signal) => result}`, for Python to call. `signal` aborts
 *   when Python cancels the call or ends.
 * - `row.onStart()`: a new child has no state. What this sends reaches it before anything else.
 * - `row.onExit(error)`: the child is gone. The next message starts another. Neither hook may throw.
 *
 * `call(method, params, {deadlineMs})` resolves to Python's result, or rejects with a BridgeError.
 * `notify(method, params)` waits for nothing, and returns whether the message was sent.
 * Messages arrive in the order sent, through one pipe: keep them small, or tool calls wait behind them.
 */
export function connect(ctx, row = {}) {
  const own = Object.entries(row.handlers ?? {})
  ctx.effect(() => {
    rows.add(row)
    for (const [method, handler] of own) handlers.set(method, handler)
    return () => {
      rows.delete(row)
      for (const [method, handler] of own) if (handlers.get(method) === handler) handlers.delete(method)
      if (!rows.size) child?.end()
    }
  })
  return { call, notify }
}

// Lines of JSON to and from sixgate. Writes are synchronous, so they arrive before a crash or a blocked loop.
import { writeSync } from 'node:fs'
import { Socket } from 'node:net'
import { createInterface } from 'node:readline'

const [events, orders] = process.env.SIXGATE_FDS.split(',').map(Number)
const { stringify, parse } = JSON

export function emit(event, fields) {
  writeSync(events, `\n${stringify({ event, ...fields }, (_, value) => value?.toWellFormed?.() ?? value)}\n`)
}

export function describe(error, depth = 0) {
  const text = (value, limit) => (value == null ? undefined : String(value).slice(0, limit))
  const cause = error?.cause ?? error?.errors?.[0]
  return {
    name: text(error?.name, 200),
    code: text(error?.code, 200),
    message: text(error?.message ?? error, 2000),
    stack: text(error?.stack, 4000),
    cause: cause && depth < 4 ? describe(cause, depth + 1) : undefined,
  }
}

export function obey(handlers) {
  createInterface({ input: new Socket({ fd: orders, writable: false }).unref() }).on('line', async line => {
    const { id, order, ...fields } = parse(line)
    try {
      emit('reply', { id, result: await handlers[order](fields) })
    } catch (error) {
      emit('reply', { id, error: describe(error) })
    }
  })
}

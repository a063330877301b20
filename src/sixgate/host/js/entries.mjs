// The state of each row that the host's loader knows.
import { describe } from './channel.mjs'

const STATES = ['pending', 'loading', 'active', 'failed', 'disposed', 'unloading']

async function ofFiber(fiber) {
  const state = STATES[fiber.state]
  if (state === 'pending') return { state, missing: Object.keys(fiber.inject).filter(name => fiber.ctx.get(name) === undefined) }
  return { state, error: state === 'failed' ? await fiber.await().then(() => undefined, describe) : undefined }
}

const imports = new WeakMap()

// The loader keeps no import error, so the module is asked for once more.
async function ofModule(ctx, entry) {
  try {
    const plugin = ctx.loader.unwrapExports(await entry.parent.tree.import(entry.options.name))
    return { state: typeof (plugin?.apply ?? plugin) === 'function' ? 'disposed' : 'not-a-plugin' }
  } catch (error) {
    return { state: 'import-failed', error: describe(error) }
  }
}

async function ofEntry(ctx, entry, fibers) {
  try {
    if (entry.disabled) return { state: 'disabled' }
  } catch (error) {
    return { state: 'failed', error: describe(error) }
  }
  if (entry.fiber) {
    const children = fibers.filter(fiber => fiber.entry === entry && fiber.uid !== entry.fiber.uid)
    return { ...(await ofFiber(entry.fiber)), children: await Promise.all(children.map(ofFiber)) }
  }
  if (entry._initTask) return { state: 'importing' }
  if (!imports.has(entry)) imports.set(entry, ofModule(ctx, entry))
  return imports.get(entry)
}

export function entries(ctx) {
  const inactive = [...ctx.registry.values()].flatMap(runtime => [...runtime.fibers]).filter(fiber => STATES[fiber.state] !== 'active')
  return Promise.all([...ctx.loader.entries()].map(async entry => ({
    id: String(entry.options.id),
    name: String(entry.options.name),
    ...(await ofEntry(ctx, entry, inactive)),
  })))
}

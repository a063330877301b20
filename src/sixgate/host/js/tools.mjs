// Who registered each tool, and calls through the host's own pipeline.
import { AsyncLocalStorage, createHook } from 'node:async_hooks'
import children from 'node:child_process'
import { syncBuiltinESMExports } from 'node:module'
import { describe, emit } from './channel.mjs'

const owners = new WeakMap()
const watched = new WeakSet()
const running = new AsyncLocalStorage()
const CONTACTS = /^(TCPCONNECT|GETADDRINFOREQ|GETNAMEINFOREQ|QUERY|UDPSEND)WRAP$|^WORKER$/

export function watchRegistry(tools) {
  const registry = tools && Object.getPrototypeOf(tools)
  if (!registry || watched.has(registry)) return
  watched.add(registry)
  const { register } = registry
  registry.register = function (definition) {
    const dispose = register.call(this, definition)
    owners.set(definition, { row: this.ctx.fiber.entry?.options.id, stack: new Error().stack })
    return dispose
  }
}

export function listTools(tools, agent) {
  const list = scope => (tools?.schemas(scope) ?? []).map(({ name, parameters }) => (
    { name, parameters, ...owners.get(tools.get(name, scope)) }
  ))
  return { visible: list(agent), registered: list(undefined) }
}

function note(fields) {
  const call = running.getStore()
  if (call) emit('activity', { call, stack: new Error().stack, ...fields })
}

function around(owner, method, before) {
  const original = owner[method]
  owner[method] = function (...args) {
    before(...args)
    return original.apply(this, args)
  }
}

export function watchSpawns() {
  const spawned = (...words) => note({ spawned: words.flat().filter(word => typeof word === 'string').join(' ').slice(0, 2000) })
  around(children.ChildProcess.prototype, 'spawn', ({ file, args }) => spawned(file, args))
  for (const method of ['spawnSync', 'execSync', 'execFileSync']) around(children, method, spawned)
  syncBuiltinESMExports()
}

const contacts = createHook({ init: (_id, type) => CONTACTS.test(type) && note({}) })

export async function callTool(tools, agent, { call, name, args }, signal) {
  contacts.enable()
  // The host keeps only a thrown error's message, and its stack has the file and line.
  let thrown, seconds
  const definition = tools.get(name, agent)
  const execute = definition?.execute
  Reflect.set(definition ?? {}, 'execute', async function (...given) {
    const began = performance.now()
    try {
      return await execute.apply(this, given)
    } catch (error) {
      thrown = describe(error)
      throw error
    } finally {
      seconds = (performance.now() - began) / 1000
    }
  })
  const result = await running.run(call, () => tools.execute({ callId: call, name, arguments: args, signal, ...(agent && { agent }) }))
  Reflect.set(definition ?? {}, 'execute', execute)
  return { error: result.isError ? describe({ ...result.error?.info, message: result.error?.message }) : undefined, thrown, seconds }
}

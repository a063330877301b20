// Runs inside DSH during a test. It reports what happens and carries out orders; sixgate judges.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import './addons.mjs'
import { describe, emit, obey } from './channel.mjs'
import { entries } from './entries.mjs'
import { answer, serveModel } from './model.mjs'
import { callTool, listTools, watchRegistry, watchSpawns } from './tools.mjs'

export const name = 'sixgate-probe'

// At import, which is before most plugins can run.
process.on('uncaughtExceptionMonitor', error => emit('crash', { error: describe(error) }))
process.prependListener('unhandledRejection', error => emit('crash', { error: describe(error) }))
process.on('exit', () => emit('exit', { stack: new Error().stack }))
watchSpawns()

export function apply(ctx) {
  let agent, controller
  ctx.on('internal/service', (service, value) => void (service === 'tools' && watchRegistry(value)), { global: true })
  watchRegistry(ctx.get('tools', false))
  ctx.provide('sixgateProbe', true)
  ctx.on('approval/request', () => 'allowed-once', { global: true, prepend: true })
  ctx.on('user-questions/request', ({ questions }) => ({
    answers: questions.map(({ id, options }) => (options?.length ? { id, selected: [options[0].label] } : { id, selected: [], custom: 'test' })),
  }), { global: true, prepend: true })
  serveModel()

  const newAgent = async () => {
    const created = await ctx.get('sessionController')?.create({ cwd: process.cwd() })
    return created && ctx.get('agents').get(created.sessionId)
  }

  obey({
    answer,
    entries: () => entries(ctx),
    tools: () => listTools(ctx.get('tools'), agent),
    has: ({ name }) => Boolean(ctx.get('tools').get(name, agent)),
    write({ files }) {
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(path), { recursive: true })
        writeFileSync(path, content, 'base64')
      }
    },
    agent: async () => Boolean((agent = await newAgent())),
    // Approvals can be asked for only inside a turn.
    async openTurn() {
      // Back to V8's default, without which it rejects its cached code.
      setFlagsFromString('--memory-reducer-gc-count=2')
      if (!agent) return
      await agent.whenIdle()
      // Kept busy as in a real turn, or a message to it would start one, whose end would close ours.
      agent.runMaintenance(() => new Promise(() => {}))
      const { lastTurn } = ctx.get('sessionProjections').stateOf(agent.session, 'turnBoundary')
      agent.session.append('turn/start', { turn: lastTurn + 1 })
    },
    call: call => callTool(ctx.get('tools'), agent, call, (controller = new AbortController()).signal),
    abort: () => controller?.abort(),
    quit: () => process.exit(0),
    async turn({ text }) {
      const speaker = await newAgent()
      let error
      ctx.on('agent/error', event => void (event.agent.id === speaker.id && (error = describe(event.error))), { global: true })
      const ended = new Promise(resolve => ctx.on('session/event', (session, event) => {
        if (session.id === speaker.id && event.type === 'turn/end') resolve(event.data.reason)
      }, { global: true }))
      const prompt = { sessionId: speaker.id, requestId: 'sixgate', mode: 'queue', content: [{ type: 'text', text }] }
      await ctx.get('sessionController').prompt(prompt, new AbortController().signal)
      return { ending: (await ended).kind, error }
    },
  })

  const ready = () => {
    // V8 would compact the heap while we only watch, which is most of the window's cost in CPU.
    setFlagsFromString('--memory-reducer-gc-count=0')
    emit('ready', { node: process.versions.node })
  }
  // Older hosts have no appReady.
  if (ctx.get('appReady')) ctx.get('appReady').onReady(ready)
  else setTimeout(() => ctx.loader.await().then(ready, () => {}))
}

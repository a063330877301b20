// The row `advisor`: relays the sessions that are watched, `/advisor`, and the settings card's question.
import z from '@deepseek-ai/schemastery'
import { before, isRelayed, isUrgent, translate } from './advisor-events.js'
import { orders } from './advisor-orders.js'
import { connect } from './bridge.js'

export const name = 'sixgate-advisor'
export const inject = ['agents', 'llm']

const KEYS = `enabled provider model systemPrompt immuneTurns maxDeltaMessages minSeverity subagents
  syncBacklog maxSessionTokens`.split(/\s+/)
// Python judges the values. DSH would answer a bad value or key by dropping the row or the section, unseen.
export const Config = z.object(Object.fromEntries(KEYS.map(key => [key, z.any()]))).volatile()

const WAIT_MS = 30_000
const NEVER_WAITS = [undefined, null, false, 0, 'off']
const EVENTS_PER_MESSAGE = 32

export function apply(ctx, config) {
  /** By session: the switch that `/advisor` set. */
  const switches = new Map()
  /** By session: what is yet to be sent. A session that is absent here starts with its past. */
  const outboxes = new Map()
  /** The sessions that this Python has been told of. */
  const known = new Set()
  let isStarted = false
  let lastLoss

  const bridge = connect(ctx, {
    handlers: orders(ctx),
    onExit(error) {
      if (isStarted) lastLoss = `at ${new Date().toLocaleTimeString()} pending reviews were lost: ${error.message}`
      isStarted = false
      outboxes.clear()
      known.clear()
    },
  })

  function python() {
    isStarted ||= bridge.notify('advisor.start', config.get())
    return bridge
  }

  const parentOf = ({ header }) => (header.origin === 'subagent' ? header.parentSession : undefined)

  function switchOf(session) {
    const parent = ctx.agents.get(parentOf(session))?.session
    return switches.get(session.id) ?? (parent && switchOf(parent))
  }

  function isWatched(session) {
    const { enabled, subagents } = config.get()
    return (switchOf(session) ?? enabled === true) && (session.header.origin !== 'subagent' || subagents === true)
  }

  function whereabouts(session) {
    known.add(session.id)
    const cwd = ctx.get('workingDirectory')?.get(session) ?? session.header.cwd ?? process.cwd()
    return { id: session.id, cwd, parent: parentOf(session), switch: switchOf(session) }
  }

  function flush(session) {
    const outbox = outboxes.get(session.id)
    while (outbox?.events.length) {
      const events = outbox.events.splice(0, EVENTS_PER_MESSAGE).map(translate)
      const isSent = python().notify('advisor.events', {
        session: whereabouts(session),
        events,
        earlier: outbox.earlier,
      })
      outbox.earlier = undefined
      if (!isSent) return outboxes.delete(session.id)
    }
  }

  /** Outside DSH's own listeners, an exception would end the host. */
  function flushSoon(session) {
    new Promise(setImmediate).then(() => flush(session)).catch(error => ctx.logger.warn(error))
  }

  ctx.on('session/event', (session, event) => {
    if (!isRelayed(event)) return
    if (!isWatched(session)) return void outboxes.delete(session.id)
    if (!outboxes.has(session.id)) outboxes.set(session.id, before(session, event))
    const waiting = outboxes.get(session.id).events.push(event)
    if (isUrgent(event) || waiting >= EVENTS_PER_MESSAGE) flushSoon(session)
  })

  ctx.on('agent/turn-stopping', async ({ agent: { session }, signal }) => {
    if (!isWatched(session) || NEVER_WAITS.includes(config.get().syncBacklog)) return
    const { promise, resolve } = Promise.withResolvers()
    const timer = setTimeout(resolve, WAIT_MS)
    signal.addEventListener('abort', resolve)
    // Whatever goes wrong, the turn only goes on.
    const wait = async () => {
      flush(session)
      await python().call('advisor.stopping', whereabouts(session), { deadlineMs: WAIT_MS })
    }
    wait().then(resolve, resolve)
    await promise
    clearTimeout(timer)
    signal.removeEventListener('abort', resolve)
  })

  ctx.on('session/disposed', session => {
    flush(session)
    if (known.delete(session.id)) bridge.notify('advisor.close', session.id)
    outboxes.delete(session.id)
    switches.delete(session.id)
  })

  ctx.on('loader/volatile-update', () => {
    if (isStarted) bridge.notify('advisor.configure', config.get())
  })

  async function command({ agent: { session }, rawInput }) {
    const settingsFile = ctx.get('settings')?.documentPath ?? "the profile's cordis.patch.yml"
    const surroundings = { settingsFile, problems: lastLoss ? [lastLoss] : [] }
    try {
      flush(session)
      const done = await python().call('advisor.command', {
        session: whereabouts(session),
        typed: rawInput,
        surroundings,
      })
      if (done.switch !== null) switches.set(session.id, done.switch)
      return { kind: 'success', text: done.text }
    } catch (error) {
      return { kind: 'error', text: error.message }
    }
  }

  ctx.inject(['commands'], ({ commands }) => {
    commands.register({
      name: 'advisor',
      description: 'Turn the reviewing model on or off for this session, or see what it has done',
      input: { hint: 'on | off | status | config | history' },
      handler: command,
    })
  })

  ctx.inject(['connection'], ({ connection }) => {
    const broken = error => ({ state: 'unavailable', reason: error.message })
    connection.fetch.register({
      path: '/api/sixgate.advisor',
      methods: ['GET'],
      requestBody: 'buffered',
      fetch: async () =>
        Response.json(await python().call('advisor.hindrance', null).catch(broken), {
          headers: { 'cache-control': 'no-store' },
        }),
    })
  })
}

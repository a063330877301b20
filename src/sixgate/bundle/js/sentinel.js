// Shows each pending tool call to Python, and puts Python's question to a person.
import { connect } from './bridge.js'
import { unavailable } from './child.js'
import { cleared, switchedOff } from './cleared.js'

const DEADLINE = { deadlineMs: 5000, restartIfLate: true }
const NOBODY = 'Nobody can be asked here, so the call was not run. Do not work around this; tell the user.'
const REFUSALS = {
  rejected: 'The user rejected the call. Do not work around this.',
  cancelled: 'The question was cancelled, so the call was not run.',
}

// By top session. Kept here, so that approvals outlive a restart of Python and a change of settings.
const approvedHosts = new WeakMap()

export function watchToolCalls(ctx, settings, directoryOf) {
  if (settings?.sentinelEnabled === false) {
    ctx.effect(() => {
      switchedOff.add(ctx)
      return () => void switchedOff.delete(ctx)
    })
    return
  }
  const python = connect(ctx)
  // Python starts while the model is thinking, so the first call does not wait for it.
  ctx.on('agent/created', () => void python.notify('sentinel.prepare'))

  /** Resolves to nothing for a call that may run, or else to the question. Any fault is a question. */
  async function questionAbout(exec) {
    const session = exec.agent?.session
    try {
      // A subagent's header has the folder in which the top session began.
      const call = { tool: exec.name, args: exec.arguments, cwd: directoryOf(session), project: session?.header.cwd }
      const approved = approvedHosts.get(topOf(session))
      const reply = await python.call('sentinel.judge', { call, settings, approved }, DEADLINE)
      if (reply?.decision === 'allow') return undefined
      if (typeof reply?.reason === 'string' && Array.isArray(reply.hosts)) return reply
      throw unavailable('its Python sent a malformed reply')
    } catch (error) {
      return { reason: `The sentinel could not check this call. ${error.message}`, hosts: [] }
    }
  }

  function topOf(session) {
    const parent = session?.header.origin === 'subagent' && ctx.get('sessions')?.get(session.header.parentSession)
    return parent ? topOf(parent) : session
  }

  // Returning `{kind: 'ask'}` would hide the reason from the model, and the answer from us.
  async function ask({ agent, name: toolName, callId, signal }, reason) {
    const approval = ctx.get('approval')
    if (!agent || !approval || approval.effectivePolicy?.(agent.session) === 'never') return 'unavailable'
    return approval.request({ agent, toolName, callId, reason, signal })
  }

  async function check(exec, next) {
    const question = await questionAbout(exec)
    const others = await next()
    if (!question) {
      cleared.add(exec)
      return others
    }
    if (others.kind === 'cancel' || (others.kind === 'deny' && others.reason)) return others
    // One question carries another plugin's reason too, so that a person is not asked twice.
    const outcome = await ask(exec, [question.reason, others.reason].filter(Boolean).join(' '))
    if (outcome !== 'allowed-once') return { kind: 'deny', reason: `${question.reason} ${REFUSALS[outcome] ?? NOBODY}` }
    const top = topOf(exec.agent.session)
    approvedHosts.set(top, [...(approvedHosts.get(top) ?? []), ...question.hosts])
    cleared.add(exec)
    return { kind: 'allow' }
  }

  ctx.on('tools/pre-execute', check, { prepend: true })
}

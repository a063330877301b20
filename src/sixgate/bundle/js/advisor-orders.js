// What the advisor's Python asks of DSH.
import { randomUUID } from 'node:crypto'

const SUMMARY_CHARS = 120

// Without an `id` the session could not be resumed, and a `source` of the kind `plugin` would fail the turn.
const message = (text, source) => ({ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source })

const tokensOf = usage =>
  usage.inputTokens + usage.outputTokens + (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0)

async function ask(llm, { question: { text, ...options }, mostChars }, cancelled) {
  const answer = { text: '' }
  const enough = new AbortController()
  const signal = AbortSignal.any([cancelled, enough.signal])
  try {
    const { reasoning } = await llm.resolveModelInfo(options.provider, options.model, signal)
    // Thinking can use up the whole reply, but DSH refuses an effort that the model does not list.
    if (reasoning?.efforts.some(({ id }) => id === 'off')) options.reasoningEffort = 'off'
    let received = 0
    for await (const chunk of llm.stream({ ...options, signal, messages: [message(text, { kind: 'user' })] })) {
      if (chunk.type === 'text-delta') answer.text += chunk.text.slice(0, mostChars)
      if (chunk.type === 'usage') answer.tokens = tokensOf(chunk.usage)
      if (chunk.type === 'finish') answer.failure = chunk.reason.failure
      received += (chunk.text ?? chunk.argumentsDelta ?? '').length
      if (received > mostChars) break
    }
  } catch (error) {
    answer.failure = { code: String(error.code ?? 'UNKNOWN'), message: error.message }
  } finally {
    enough.abort()
  }
  return answer
}

async function deliver(agent, { manner, text }) {
  if (!agent) return
  const summary = [...text.split('\n')[0]].slice(0, SUMMARY_CHARS).join('')
  if (manner === 'inject-when-idle') await agent.whenIdle()
  agent[manner === 'steer' ? 'steer' : 'inject'](message(text, { kind: 'advisor', form: 'notice', summary }))
}

function warn(ctx, text) {
  ctx.logger.warn('%s', text)
  // DSH prints no log, and a headless run has no status to ask. A terminal front end owns its screen.
  if (!process.stdin.isRaw) console.error('sixgate: %s', text)
}

export const orders = ctx => ({
  'advisor.ask': (params, signal) => ask(ctx.llm, params, signal),
  'advisor.deliver': params => deliver(ctx.agents.get(params.session), params),
  'advisor.warn': text => warn(ctx, text),
})

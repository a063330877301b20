// DSH's session events, cut down to what a review needs. Reasoning and attachments stay behind.
const HEAD_CHARS = 8000
const TAIL_CHARS = 4000
const EARLIER_REQUESTS = 40

function cut(text) {
  const omitted = text.length - HEAD_CHARS - TAIL_CHARS
  return omitted > 0 ? { head: text.slice(0, HEAD_CHARS), omitted, tail: text.slice(-TAIL_CHARS) } : { head: text }
}

const ATTACHED = { image: '[an image]', file: '[a file]' }
const textOf = ({ content }) =>
  cut(content.flatMap(block => (block.type === 'text' ? block.text : (ATTACHED[block.type] ?? []))).join('\n'))

const TRANSLATIONS = {
  'user/message': (data, seq) => ({ kind: 'said', source: data.source.kind, text: textOf(data), seq }),
  'assistant/message': data => ({ kind: 'said', source: 'model', text: textOf(data.message) }),
  'tool/call': data => ({ kind: 'called', callId: data.callId, name: data.name, text: cut(data.arguments) }),
  'tool/result': ({ message }) => ({
    kind: 'returned',
    callId: message.toolCallId,
    text: textOf(message),
    failed: message.isError === true,
  }),
  'step/start': data => ({ kind: 'stepped', turn: data.turn }),
  'turn/end': data => ({ kind: 'ended', reason: data.reason.kind }),
}

export const isRelayed = event => Object.hasOwn(TRANSLATIONS, event.type)

const isCompaction = event => event.surfaceOp?.op === 'replace'

/** The others bear on no review under way, and can travel with the next of these. */
export const isUrgent = event => event.type === 'user/message' || event.type === 'turn/end' || isCompaction(event)

export const translate = event =>
  isCompaction(event) ? { kind: 'compacted' } : TRANSLATIONS[event.type](event.data, event.seq)

/** What came before `event`: the first and the latest requests of earlier turns, and this turn's events. */
export function before(session, event) {
  const log = session.snapshotEvents(0, event.seq)
  const start = Math.max(
    0,
    log.findLastIndex(({ type }) => type === 'turn/start'),
  )
  const requests = log
    .slice(0, start)
    .filter(({ type, data }) => type === 'user/message' && data.source.kind === 'user')
  requests.splice(1, requests.length - EARLIER_REQUESTS)
  const isOver = log.findLastIndex(({ type }) => type === 'turn/end') > start
  return { earlier: requests.map(({ data }) => textOf(data)), events: isOver ? [] : log.slice(start).filter(isRelayed) }
}

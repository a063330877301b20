// Another plugin with opinions on tool calls, which it takes from words in their arguments.
export const inject = ['tools']

export function apply(ctx) {
  const says = (exec, word) => JSON.stringify(exec.arguments).includes(word)
  ctx.on('tools/pre-execute', (exec, next) => {
    if (says(exec, 'neighbour-denies')) return { kind: 'deny', reason: 'The neighbour says no.' }
    return says(exec, 'neighbour-asks') ? { kind: 'ask', reason: 'The neighbour wonders.' } : next()
  })
  // Registered late and prepended, so it comes before the sentinel.
  ctx.on('agent/created', () => {
    const skip = (exec, next) => (says(exec, 'neighbour-skips') ? { kind: 'allow' } : next())
    ctx.on('tools/pre-execute', skip, { prepend: true })
  })
}

// Stands in for a front end: does what a person does there, when a test posts to the port left in $HOME/port.
import { writeFileSync, renameSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'

export const inject = ['agents', 'commands', 'settings']

export function apply(ctx) {
  const agent = session => ctx.agents.get(session)
  const acts = {
    type: async (session, line) => (await ctx.commands.execute(agent(session), line, [], AbortSignal.any([]))).result,
    save: values => ctx.settings.update('advisor', values),
    stop: session => agent(session).cancel({ kind: 'user' }, { keepInbox: true }),
    idle: session => agent(session).whenIdle(),
    log: session => agent(session).session.snapshotEvents(),
  }
  const server = createServer(async (request, response) => {
    const [act, ...words] = await json(request)
    try {
      response.end(JSON.stringify({ value: await acts[act](...words) }))
    } catch (error) {
      response.end(JSON.stringify({ error: error.stack }))
    }
  })
  server.unref().listen(0, '127.0.0.1', () => {
    const file = join(process.env.HOME, 'port')
    writeFileSync(`${file}.new`, String(server.address().port))
    renameSync(`${file}.new`, file)
  })
}

// The stand-in model's ears and mouth. sixgate reads each request and writes each answer.
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { emit } from './channel.mjs'

const waiting = []

export function serveModel() {
  const { hostname, port } = new URL(process.env.DEEPSEEK_BASE_URL)
  const relay = (request, response) => text(request).then(
    body => emit('request', { id: waiting.push(response) - 1, body }),
    () => response.destroy(),
  )
  createServer(relay).listen(port, hostname).unref()
}

export function answer({ request, body }) {
  // A new connection for each request shows which tool call made it.
  waiting[request].writeHead(200, { 'content-type': 'text/event-stream', connection: 'close' }).end(body)
  delete waiting[request]
}

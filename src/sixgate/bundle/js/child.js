// One Python process, and the lines of JSON that pass both ways. It is never reused after it ends.
import { spawn } from 'node:child_process'
import { BUILD, pythonCommand } from './interpreter.js'

const HANDSHAKE_MS = 20_000
const MAX_MESSAGE_CHARS = 32 * 2 ** 20
const MAX_BACKLOG_CHARS = 4 * MAX_MESSAGE_CHARS
const REINSTALL = 'Run `sixgate doctor`; `sixgate install` repairs the bundle.'
// Out of reach of the terminal's Ctrl-C. On Windows, only a child that is not detached ends with its parent.
const DETACHED = process.platform !== 'win32'

/** `code` is `unavailable`, `deadline`, `too-large`, or `refused` for an error that Python answered with. */
export class BridgeError extends Error {
  constructor(code, message) {
    super(message)
    this.code = code
  }
}

export const unavailable = (cause, remedy = REINSTALL) =>
  new BridgeError('unavailable', `sixgate is not working: ${cause}. ${remedy}`)

function encode(message) {
  const line = JSON.stringify(message)
  if (line.length > MAX_MESSAGE_CHARS) {
    throw new BridgeError('too-large', `sixgate reads at most ${MAX_MESSAGE_CHARS / 2 ** 20} MB at once. Send less.`)
  }
  // Half a surrogate pair is not Unicode, and Python's decoder refuses it.
  const whole = line.includes('\\ud') ? line.replace(/\\\\|\\ud[89a-f]../g, m => (m.length > 2 ? '\ufffd' : m)) : line
  return `${whole}\n`
}

/** A timer that lets input be read first, so that a host that was busy or asleep does not blame Python. */
function after(ms, act) {
  let immediate
  const timer = setTimeout(() => (immediate = setImmediate(act)), ms)
  return () => {
    clearTimeout(timer)
    clearImmediate(immediate)
  }
}

export class Child {
  /** Whether the handshake is done. */
  greeted = false
  #process
  #handlers
  #onEnd
  #failure
  #complaint = ''
  #lastId = 0
  #waiting = new Map()
  #serving = new Map()
  #stopHandshakeTimer

  /** Throws a BridgeError if there is no Python to start. `onEnd(error)` is called once. */
  constructor(handlers = new Map(), onEnd = () => {}) {
    this.#handlers = handlers
    this.#onEnd = onEnd
    try {
      this.#process = spawn(...pythonCommand(), { detached: DETACHED, windowsHide: true })
    } catch (error) {
      throw unavailable(error.message)
    }
    const { stdin, stdout, stderr } = this.#process
    this.#process.on('error', error => this.end(unavailable(`its Python did not start (${error.message})`)))
    this.#process.on('close', (status, signal) => {
      const lastWords = this.#complaint.trim().split('\n').at(-1)
      this.end(unavailable(`its Python ended (${lastWords || signal || `status ${status}`})`))
    })
    // A broken pipe is reported by `close`, with its cause.
    stdin.on('error', () => {})
    stderr.setEncoding('utf8').on('data', text => (this.#complaint = (this.#complaint + text).slice(-400)))
    this.#readLines(stdout)
    // Only a call in flight keeps the host alive. Python leaves when its input closes.
    for (const handle of [this.#process, stdin, stdout, stderr]) handle.unref()
    this.#stopHandshakeTimer = after(HANDSHAKE_MS, () =>
      this.end(unavailable(`its Python did not start within ${HANDSHAKE_MS / 1000} s`)),
    )
  }

  notify(method, params) {
    this.#send({ method, params })
  }

  /** The deadline runs from the handshake, so that a slow start does not count against a call. */
  call(method, params, deadlineMs) {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId
      this.#send({ id, method, params })
      if (this.#failure) throw this.#failure
      const waiter = { resolve, reject }
      const late = () => new BridgeError('deadline', `no answer came within ${deadlineMs / 1000} s`)
      waiter.startTimer = () => (waiter.stopTimer = after(deadlineMs, () => this.#take(id).reject(late())))
      this.#waiting.set(id, waiter)
      if (this.greeted) waiter.startTimer()
    })
  }

  end(error = unavailable('it was stopped', 'Try again.')) {
    if (this.#failure) return
    this.#failure = error
    this.#stopHandshakeTimer()
    this.#process.kill('SIGKILL')
    for (const controller of this.#serving.values()) controller.abort(error)
    for (const id of this.#waiting.keys()) this.#take(id).reject(error)
    this.#onEnd(error)
  }

  #take(id) {
    const waiter = this.#waiting.get(id)
    this.#waiting.delete(id)
    waiter?.stopTimer?.()
    return waiter
  }

  #send(message) {
    if (this.#failure) return
    const { stdin } = this.#process
    stdin.write(encode(message))
    if (stdin.writableLength > MAX_BACKLOG_CHARS) this.end(unavailable('its Python stopped reading'))
  }

  #readLines(stream) {
    let partial = ''
    stream.setEncoding('utf8').on('data', text => {
      const lines = text.split('\n')
      lines[0] = partial + lines[0]
      partial = lines.pop()
      for (const line of lines) if (!this.#failure) this.#receive(line)
      if (partial.length > MAX_MESSAGE_CHARS) this.end(unavailable('its Python sent an endless reply'))
    })
  }

  #receive(line) {
    let message
    try {
      message = JSON.parse(line)
    } catch {
      // Refused below, with everything else that is not a message.
    }
    if (message?.hello && !this.greeted) this.#greet(message.hello)
    else if (!this.greeted || !(message?.method ?? message?.id ?? message?.cancel)) {
      this.end(unavailable('its Python sent a malformed reply'))
    } else if (message.method) this.#serve(message)
    else if (message.cancel) this.#serving.get(message.cancel)?.abort()
    else if ('error' in message) this.#take(message.id)?.reject(new BridgeError('refused', message.error))
    else this.#take(message.id)?.resolve(message.result)
  }

  #greet(build) {
    if (build !== BUILD) return this.end(unavailable('the bundle changed while DSH was running', 'Restart DSH.'))
    this.greeted = true
    this.#stopHandshakeTimer()
    for (const waiter of this.#waiting.values()) waiter.startTimer()
  }

  async #serve({ id, method, params }) {
    const controller = new AbortController()
    if (id) this.#serving.set(id, controller)
    try {
      if (!this.#handlers.has(method)) throw new Error(`the host has no handler for ${method}`)
      const result = await this.#handlers.get(method)(params, controller.signal)
      if (id) this.#send({ id, result })
    } catch (error) {
      // A rejection that nobody handles would end the host.
      if (id) this.#send({ id, error: String(error?.message ?? error).slice(0, 2000) })
    } finally {
      this.#serving.delete(id)
    }
  }
}

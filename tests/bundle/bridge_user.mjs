// Uses the bridge as two rows would, and prints what it saw. The argument is the installed bundle's folder.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

const { connect } = await import(pathToFileURL(join(process.argv[2], 'bridge.js')))
const disposers = []
const ctx = { effect: start => disposers.push(start()) }
const failure = promise => promise.then(() => 'resolved', error => `${error.code}: ${error.message}`)
const seen = { hooks: [] }
const patient = { deadlineMs: 60_000 }

const arrived = []
const everyone = Promise.withResolvers()
const aborted = Promise.withResolvers()
const sentinel = connect(ctx)
const advisor = connect(ctx, {
  onStart() {
    seen.hooks.push('start')
    advisor.notify('advisor.note', 'first')
  },
  onExit: () => seen.hooks.push('exit'),
  handlers: {
    // Answers nobody until three are waiting.
    async meet(number) {
      if (arrived.push(number) === 3) everyone.resolve()
      await everyone.promise
      return number * 2
    },
    wait: (_params, signal) => new Promise(() => signal.addEventListener('abort', () => aborted.resolve(true))),
    fail() {
      throw new Error('thrown in JavaScript')
    },
  },
})
seen.beforeUse = [...seen.hooks]

const judge = () => sentinel.call('sentinel.judge', { call: { tool: 'bash', args: { command: 'ls' }, cwd: '/' } }, patient)
await judge()
for (const note of ['second', 'half a pair \ud800, a whole one 😀, and \\ud800']) advisor.notify('advisor.note', note)
seen.notes = await advisor.call('advisor.notes', null, patient)
seen.met = await advisor.call('advisor.meet', null, patient)
seen.caught = await advisor.call('advisor.catch', null, patient)
await advisor.call('advisor.give_up', null, patient)
seen.aborted = await aborted.promise
seen.raised = await failure(advisor.call('advisor.raise', null, patient))
seen.tooLarge = await failure(advisor.call('advisor.note', 'x'.repeat(2 ** 25)))

seen.late = await failure(advisor.call('advisor.spin', null, { deadlineMs: 50 }))
seen.whileSpinning = (await judge()).decision
seen.hooksWhileSpinning = [...seen.hooks]

disposers.forEach(dispose => dispose())
const again = connect(ctx, { onStart: () => seen.hooks.push('start again'), onExit: () => seen.hooks.push('exit again') })
seen.crashed = await failure(again.call('advisor.crash', null, patient))
seen.notesAfterCrash = await again.call('advisor.notes', null, patient)
seen.pid = await again.call('advisor.pid', null, patient)
// The script ends here with the child idle, which must not keep Node alive.
console.log(JSON.stringify(seen))

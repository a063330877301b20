// The PyPI build of DSH 0.2.1-rc.2 nests one of its packages where `workspace-controller` cannot import it,
// and the web UI does not start without that entry. Load this with --patch; other builds are left alone.
import { existsSync } from 'node:fs'
import { registerHooks } from 'node:module'

const PACKAGE = '@deepseek-ai/dsh-host-directory-picker'
const FILE = `/snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/${PACKAGE}-browse/node_modules/${PACKAGE}/lib/index.js`

export const inject = ['loader']

export async function apply(ctx) {
  const entry = [...ctx.loader.entries()].find(({ options }) => options.id === 'workspace-controller')
  await entry?._initTask
  if (!entry || entry.fiber || !existsSync(FILE)) return
  const found = { url: `file://${FILE}`, format: 'module', shortCircuit: true }
  registerHooks({ resolve: (name, context, next) => (name === PACKAGE ? found : next(name, context)) })
  await entry.refresh()
}

// The row `dsh-plugin-audit`. It exports no Config, because DSH runs on without a row whose settings it refuses.
import { auditTool } from './audit-tool.js'
import { watchToolCalls } from './sentinel.js'

export const name = 'sixgate-audit'
export const inject = ['tools']

export function apply(ctx, settings) {
  const directoryOf = session =>
    (session && (ctx.get('workingDirectory')?.get(session) ?? session.header.cwd)) ?? process.cwd()
  watchToolCalls(ctx, settings, directoryOf)
  // On its own fiber, so that a clash over the tool's name cannot take the sentinel down.
  ctx.inject(['tools'], scope => void scope.tools.register(auditTool(directoryOf)))
}

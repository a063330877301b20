// Refuses each call that the sentinel has not cleared: its row failed to load, or a listener skipped it.
import { cleared, switchedOff } from './cleared.js'

export const name = 'sixgate-backstop'
export const inject = ['tools', 'loader']

const NOT_CLEARED =
  "sixgate's sentinel did not get to check this call, so it was not run. Either the row dsh-plugin-audit " +
  'did not load, or another plugin skipped it. Tell the user to read the warnings that DSH printed at start, ' +
  "and to check that row in the profile's cordis.patch.yml."

export function apply(ctx) {
  const rowIsOn = () => [...ctx.loader.entries()].some(row => row.options.id === 'dsh-plugin-audit' && !row.disabled)
  ctx.tools.guard(exec => (cleared.has(exec) || switchedOff.size || !rowIsOn() ? undefined : NOT_CLEARED))
}

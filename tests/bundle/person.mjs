// Stands in for the person at the screen: answers each question with the word in ~/answer, if there is one.
import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

export function apply(ctx) {
  const answer = join(homedir(), 'answer')
  ctx.on('approval/request', (_request, next) => (existsSync(answer) ? readFileSync(answer, 'utf8') : next()))
}

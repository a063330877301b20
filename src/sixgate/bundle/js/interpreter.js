// How to start the Python code that `sixgate install` packed beside this file.
import { existsSync, readFileSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const here = name => fileURLToPath(new URL(name, import.meta.url))
const manifest = JSON.parse(readFileSync(here('package.json'), 'utf8'))

/** Names the JavaScript that is loaded now, which an upgrade on disk does not change. */
export const BUILD = manifest.sixgate?.build

export function pythonCommand() {
  const { paths = [], name = 'python3' } = manifest.sixgate?.python ?? {}
  const onPath = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute).map(folder => join(folder, name))
  const program = [...paths, ...onPath].find(path => existsSync(path))
  if (!program) throw new Error(`its Python is gone (${paths[0]}), and ${name} is not on PATH`)
  return [program, ['-I', '-S', '-X', 'utf8', here('python/start.py')]]
}

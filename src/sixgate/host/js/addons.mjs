// To load a native addon, the single-file build unpacks its whole npm scope, or hashes all of an earlier copy.
// That is 81 MB for the addon that every session needs. The empty host has left a read-only copy to load at once.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'

const { dlopen, env: { SIXGATE_UNPACKED } } = process

function unpacked(file) {
  const digest = createHash('sha256').update(readFileSync(file)).digest('hex')
  const copy = `${SIXGATE_UNPACKED}/pkg/${digest}/${file.split('/node_modules/').at(-1)}`
  return existsSync(copy) ? copy : file
}

process.dlopen = (module, file, ...flags) => dlopen(module, file.startsWith('/snapshot/') ? unpacked(file) : file, ...flags)

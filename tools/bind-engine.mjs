// bind-engine.mjs LIBRARY COPY: copies a shared library with the calls between its own functions resolved, as
// linking with -Bsymbolic-functions would have left it. The dynamic linker otherwise looks up each of
// the engine's ten thousand by name, at every start. No code changes, only relocation records.
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';

const SECTION_SIZE = 64;
const RECORD_SIZE = 24; // Of a symbol, and of a relocation.
const RELOCATIONS_SECTION = 4;
const FUNCTION_SYMBOL = 2;
const [ABSOLUTE, GLOBAL_DATA, JUMP_SLOT, RELATIVE] = [1, 6, 7, 8];
// A file written in large pieces is cached in large pages, all of which count towards a process's memory.
const PIECE_SIZE = 1 << 16;

const [library, copy] = process.argv.slice(2);
const elf = readFileSync(library);
const offsetAt = (at) => Number(elf.readBigUInt64LE(at));

const sections = Array.from({ length: elf.readUInt16LE(0x3c) }, (_, index) => {
  const at = offsetAt(0x28) + index * SECTION_SIZE;
  return {
    type: elf.readUInt32LE(at + 4),
    start: offsetAt(at + 24),
    size: offsetAt(at + 32),
    link: elf.readUInt32LE(at + 40),
  };
});

for (const { start, size, link } of sections.filter(({ type }) => type === RELOCATIONS_SECTION)) {
  for (let at = start; at < start + size; at += RECORD_SIZE) {
    const kind = elf.readUInt32LE(at + 8);
    const symbol = sections[link].start + elf.readUInt32LE(at + 12) * RECORD_SIZE;
    const isOwnFunction = (elf[symbol + 4] & 0xf) === FUNCTION_SYMBOL && elf.readUInt16LE(symbol + 6) !== 0;
    if (!isOwnFunction || ![ABSOLUTE, GLOBAL_DATA, JUMP_SLOT].includes(kind)) continue;
    elf.writeBigInt64LE(elf.readBigInt64LE(symbol + 8) + elf.readBigInt64LE(at + 16), at + 16);
    elf.writeBigUInt64LE(BigInt(RELATIVE), at + 8);
  }
}

const output = openSync(copy, 'w', 0o755);
for (let at = 0; at < elf.length; ) at += writeSync(output, elf, at, Math.min(PIECE_SIZE, elf.length - at));
closeSync(output);

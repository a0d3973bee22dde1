// Decoders for every character set but UTF-8.
import { isAscii, kLatin1 } from 'native:buffer';
import { CharsetDecoder, decodeWithTable } from 'native:charset';
import { readText } from './text.ts';

export interface Decoder {
  /** Undefined if the bytes are invalid and that is fatal. */
  decode(bytes: Uint8Array, flush: boolean): string | undefined;
}

/** ICU's name for the closest match to each of the standard's multi-byte sets. */
const MULTI_BYTE: Record<string, string> = {
  gbk: 'gb18030',
  gb18030: 'gb18030',
  big5: 'big5-hkscs',
  'euc-jp': 'euc-jp',
  'iso-2022-jp': 'iso-2022-jp',
  shift_jis: 'shift_jis',
  'euc-kr': 'windows-949',
  'utf-16be': 'utf-16be',
  'utf-16le': 'utf-16le',
};

const REPLACEMENT = 0xfffd;

/** Where the standard's table differs from ICU's: a byte, then the characters from that byte on. */
const CORRECTIONS: Record<string, Record<number, string>> = {
  'iso-8859-16': {
    161: 'ĄąŁ€„Š§š©Ș«Ź\xadźŻ°±ČłŽ”¶·žčș»ŒœŸżÀÁÂĂÄĆÆÇÈÉÊËÌÍÎÏĐŃÒÓÔŐÖŚŰÙÚÛÜĘȚßàáâăäćæçèéêëìíîïđńòóôőöśűùúûüęțÿ',
  },
  'koi8-u': { 174: 'ў', 190: 'Ў' },
  'windows-874': { 219: '\ufffd'.repeat(4), 252: '\ufffd'.repeat(4) },
  'windows-1253': { 170: '\ufffd' },
  'windows-1255': { 202: '\u05ba' },
};

const tables = new Map<string, Uint16Array>();

function makeTable(name: string): Uint16Array {
  const table = Uint16Array.from({ length: 256 }, (_, byte) => byte);
  if (name === 'x-user-defined') return table.map((byte) => (byte < 0x80 ? byte : 0xf700 + byte));
  const source = new CharsetDecoder(name === 'iso-8859-16' ? 'iso-8859-1' : name.replace(/-i$/, ''), false);
  for (let byte = 0x80; byte < 0x100; byte++) {
    table[byte] = source.decode(Uint8Array.of(byte), true)?.charCodeAt(0) ?? REPLACEMENT;
  }
  for (const [first, characters] of Object.entries(CORRECTIONS[name] ?? {})) {
    table.set(
      Array.from(characters, (character) => character.charCodeAt(0)),
      Number(first),
    );
  }
  return table;
}

export function makeDecoder(name: string, fatal: boolean): Decoder {
  if (name in MULTI_BYTE) return new CharsetDecoder(MULTI_BYTE[name], fatal);
  const table = tables.get(name) ?? makeTable(name);
  tables.set(name, table);
  return {
    decode(bytes) {
      if (isAscii(bytes)) return readText(bytes, kLatin1, 0, bytes.length);
      const text = decodeWithTable(bytes, table);
      return fatal && text.includes('\ufffd') ? undefined : text;
    },
  };
}

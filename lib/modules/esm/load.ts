// From a URL to a format and a source, when no hook says otherwise.
import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { readBytes, readText } from 'native:modules';
import { extname } from '../../path/posix.ts';
import { withoutBom } from '../format.ts';
import { isFileUrl, pathOf } from '../locations.ts';
import { fileFormat } from './resolve.ts';
import type { Attributes, LoadContext, Loaded, Source } from './types.ts';

const DATA_URL = /^data:([^;,]*)[^,]*?(;base64)?,([^#]*)/;

function toBuffer(source: Source) {
  const { Buffer } = load('buffer/buffer');
  if (typeof source === 'string') return Buffer.from(source);
  return ArrayBuffer.isView(source)
    ? Buffer.from(source.buffer, source.byteOffset, source.byteLength)
    : Buffer.from(source);
}

export const textOf = (source: Source): string =>
  withoutBom(typeof source === 'string' ? source : toBuffer(source).toString());

function formatOfType(mime: string): string | undefined {
  if (/^\s*(text|application)\/javascript\s*$/i.test(mime)) return 'module';
  return mime === 'application/json' ? 'json' : mime === 'application/wasm' ? 'wasm' : undefined;
}

const isTypeKnown = (type: string): boolean =>
  type === 'json' || (type === 'text' && hasOption('--experimental-import-text'));

function checkAttributes(url: string, format: Loaded['format'], attributes: Attributes = {}): void {
  const { type } = attributes;
  for (const key of Object.keys(attributes)) {
    if (key !== 'type') throw load('modules/errors').ERR_IMPORT_ATTRIBUTE_UNSUPPORTED(key, attributes[key]);
  }
  const needed = format === 'json' || format === 'text' ? format : undefined;
  const given = Object.hasOwn(attributes, 'type') ? type : undefined;
  if (given === needed || (format && !/^(builtin|commonjs|module|wasm|json|text$)/.test(format))) return;
  const errors = load('modules/errors');
  if (given === undefined) throw errors.ERR_IMPORT_ATTRIBUTE_MISSING(url, String(needed));
  if (isTypeKnown(given)) throw errors.ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE(url, given);
  throw errors.ERR_IMPORT_ATTRIBUTE_UNSUPPORTED('type', given);
}

function readData(url: string, given: Loaded['format']): Loaded {
  const [, mime, base64, payload] = DATA_URL.exec(url) ?? [];
  if (mime === undefined) throw load('url/errors').ERR_INVALID_URL(url);
  const bytes = load('url/percent').percentDecodeBytes(toBuffer(payload));
  const source = base64 ? load('buffer/buffer').Buffer.from(bytes.toString('latin1'), 'base64') : bytes;
  return { format: given ?? formatOfType(mime) ?? mime, source };
}

/** What a hook has read already. A polluted `Object.prototype` must not be able to supply it. */
export const givenSource = (context: LoadContext): Source | null =>
  Object.hasOwn(context, 'source') ? (context.source ?? null) : null;

function readFile(url: string, given: Loaded['format'], source: Source | null, forHooks: boolean): Loaded {
  const path = pathOf(url);
  let format = given ?? fileFormat(path);
  if (format === undefined) throw load('modules/errors').ERR_UNKNOWN_FILE_EXTENSION(extname(path), path);
  if (format === 'addon') return { format, source: null };
  if (format === 'module' && extname(path) === '' && readText(path).startsWith('\0asm')) format = 'wasm';
  source ??= forHooks || format === 'wasm' ? toBuffer(readBytes(path)) : readText(path);
  if (format === null || format === 'typescript')
    format = load('modules/esm/commonjs').detectFormat(textOf(source), url, format);
  return { format, source };
}

/** Hooks get a source as bytes; the loader itself saves the detour. */
export function defaultLoad(url: string, context: LoadContext, forHooks: boolean): Loaded {
  const isText = context.importAttributes?.type === 'text' && isTypeKnown('text');
  const format = isText ? 'text' : context.format;
  let loaded: Loaded;
  if (url.startsWith('node:') || url.startsWith('eddy:')) loaded = { format: 'builtin', source: null };
  else if (isFileUrl(url)) loaded = readFile(url, format, givenSource(context), forHooks);
  else if (url.startsWith('data:')) loaded = readData(url, format);
  else throw load('modules/errors').ERR_UNSUPPORTED_ESM_URL_SCHEME(url.slice(0, url.indexOf(':') + 1));
  checkAttributes(url, loaded.format, context.importAttributes);
  loaded.responseURL = url;
  return loaded;
}

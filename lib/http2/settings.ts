// SETTINGS as programs see them, and as entries: a list of each id and then its value.
import { Buffer } from '../buffer/buffer.ts';
import { isTypedArray } from '../buffer/kinds.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateObject } from '../core/validate.ts';
import { emitWarning } from '../process/warnings.ts';
import * as errors from './errors.ts';
import { numbers } from './protocol.ts';

export interface Settings {
  headerTableSize?: number;
  enablePush?: boolean;
  initialWindowSize?: number;
  maxFrameSize?: number;
  maxConcurrentStreams?: number;
  maxHeaderListSize?: number;
  maxHeaderSize?: number;
  enableConnectProtocol?: boolean;
  customSettings?: Record<number, number>;
}

type Name = Exclude<keyof Settings, 'customSettings'>;

const MOST = 2 ** 32 - 1;
const ENTRY_SIZE = 6;
export const MOST_CUSTOM_SETTINGS = 10;

/** A setting without a range is a switch. Where two share an id, the later one wins. */
const KNOWN: readonly (readonly [name: Name, id: number, min?: number, max?: number])[] = [
  ['headerTableSize', numbers.NGHTTP2_SETTINGS_HEADER_TABLE_SIZE, 0, MOST],
  ['enablePush', numbers.NGHTTP2_SETTINGS_ENABLE_PUSH],
  ['maxConcurrentStreams', numbers.NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, 0, MOST],
  ['initialWindowSize', numbers.NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, 0, numbers.MAX_INITIAL_WINDOW_SIZE],
  ['maxFrameSize', numbers.NGHTTP2_SETTINGS_MAX_FRAME_SIZE, numbers.MIN_MAX_FRAME_SIZE, numbers.MAX_MAX_FRAME_SIZE],
  ['maxHeaderListSize', numbers.NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, 0, MOST],
  ['maxHeaderSize', numbers.NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, 0, MOST],
  ['enableConnectProtocol', numbers.NGHTTP2_SETTINGS_ENABLE_CONNECT_PROTOCOL],
];

/** What holds until a SETTINGS frame says otherwise. */
export function initialSettings(): Settings {
  return {
    headerTableSize: numbers.DEFAULT_SETTINGS_HEADER_TABLE_SIZE,
    enablePush: true,
    initialWindowSize: numbers.DEFAULT_SETTINGS_INITIAL_WINDOW_SIZE,
    maxFrameSize: numbers.DEFAULT_SETTINGS_MAX_FRAME_SIZE,
    maxConcurrentStreams: MOST,
    maxHeaderListSize: MOST,
    maxHeaderSize: MOST,
    enableConnectProtocol: false,
  };
}

export function getDefaultSettings(): Settings {
  const size = numbers.DEFAULT_SETTINGS_MAX_HEADER_LIST_SIZE;
  return Object.assign(Object.create(null), initialSettings(), { maxHeaderListSize: size, maxHeaderSize: size });
}

function checked(name: string, value: unknown, min: number | undefined, max = MOST): number {
  if (min === undefined) {
    if (typeof value !== 'boolean') throw errors.INVALID_SETTING_TYPE(name, value);
    return Number(value);
  }
  if (typeof value === 'number' && value >= min && value <= max) return Math.trunc(value);
  throw Object.assign(errors.INVALID_SETTING_RANGE(name, value), { actual: value, min, max });
}

/** Throws for a setting that is not valid. */
export function entriesOf(settings: Settings | undefined): number[] {
  if (settings === undefined) return [];
  validateObject(settings, 'settings');
  const values = new Map<number, number>();
  for (const [name, id, min, max] of KNOWN) {
    if (settings[name] !== undefined) values.set(id, checked(name, settings[name], min, max));
  }
  const { maxHeaderSize, maxHeaderListSize = maxHeaderSize, customSettings = {} } = settings;
  if (maxHeaderSize !== undefined && maxHeaderSize !== maxHeaderListSize) {
    emitWarning('settings.maxHeaderSize overwrite settings.maxHeaderListSize');
  }
  if (typeof customSettings !== 'object' || customSettings === null || Array.isArray(customSettings)) {
    throw ERR_INVALID_ARG_TYPE('customSettings', 'Number', customSettings);
  }
  const custom = Object.entries(customSettings);
  if (custom.length > MOST_CUSTOM_SETTINGS) throw errors.TOO_MANY_CUSTOM_SETTINGS();
  for (const [key, value] of custom) {
    values.set(checked('customSettings:id', Number(key), 1, 0xffff), checked('customSettings:value', value, 0));
  }
  return [...values].flat();
}

/** A copy of `settings` with the entries applied. Of unknown ids, only those that are `wanted` are kept. */
export function withEntries(settings: Settings, entries: readonly number[], wanted?: readonly number[]): Settings {
  const changed = { ...settings };
  for (let i = 0; i < entries.length; i += 2) {
    const [id, value] = [entries[i], entries[i + 1]];
    const rows = KNOWN.filter((row) => row[1] === id);
    for (const [name, , min] of rows) Reflect.set(changed, name, min === undefined ? value !== 0 : value);
    if (rows.length === 0 && (wanted?.includes(id) ?? true)) {
      changed.customSettings = { ...changed.customSettings, [id]: value };
    }
  }
  return changed;
}

export function getPackedSettings(settings?: Settings): Buffer {
  const entries = entriesOf(settings);
  const packed = Buffer.alloc((entries.length / 2) * ENTRY_SIZE);
  for (let i = 0, at = 0; i < entries.length; i += 2) {
    at = packed.writeUInt32BE(entries[i + 1], packed.writeUInt16BE(entries[i], at));
  }
  return packed;
}

export function getUnpackedSettings(buf: Uint8Array, options: { validate?: boolean } | null = null): Settings {
  if (!isTypedArray(buf)) throw ERR_INVALID_ARG_TYPE('buf', ['Buffer', 'TypedArray'], buf);
  if (buf.length % ENTRY_SIZE !== 0) throw errors.INVALID_PACKED_SETTINGS_LENGTH();
  const packed = Buffer.from(buf);
  const entries: number[] = [];
  for (let at = 0; at < packed.length; at += ENTRY_SIZE)
    entries.push(packed.readUInt16BE(at), packed.readUInt32BE(at + 2));
  const settings = withEntries({}, entries);
  if (options?.validate) entriesOf(settings);
  return settings;
}

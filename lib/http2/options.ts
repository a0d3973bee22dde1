// The options that both kinds of session take.
import type { Http2Handle } from 'native:http2';
import { validateArray, validateBoolean, validateObject, validateUint32 } from '../core/validate.ts';
import * as errors from './errors.ts';
import { MOST_CUSTOM_SETTINGS, type Settings } from './settings.ts';

export interface SessionOptions {
  settings?: Settings;
  remoteCustomSettings?: number[];
  maxDeflateDynamicTableSize?: number;
  maxHeaderListPairs?: number;
  maxOriginSetSize?: number;
  maxOutstandingPings?: number;
  maxOutstandingSettings?: number;
  maxReservedRemoteStreams?: number;
  maxSendHeaderBlockLength?: number;
  maxSessionInvalidFrames?: number;
  maxSessionMemory?: number;
  maxSessionRejectedStreams?: number;
  maxSettings?: number;
  paddingStrategy?: number;
  peerMaxConcurrentStreams?: number;
  streamResetBurst?: number;
  streamResetRate?: number;
  strictFieldWhitespaceValidation?: boolean;
  strictSingleValueFields?: boolean;
}

type Limits = ConstructorParameters<typeof Http2Handle>[1];

const MEGABYTE = 1_000_000;

/** Returns a copy. */
export function checkedOptions<T extends SessionOptions>(given: T | undefined): T {
  if (given !== undefined) validateObject(given, 'options');
  const options = { ...given } as T;
  const { settings, remoteCustomSettings = [], strictSingleValueFields = true } = options;
  if (settings !== undefined) validateObject(settings, 'options.settings');
  validateArray(remoteCustomSettings, 'options.remoteCustomSettings');
  if (remoteCustomSettings.length > MOST_CUSTOM_SETTINGS) throw errors.TOO_MANY_CUSTOM_SETTINGS();
  validateBoolean(strictSingleValueFields, 'options.strictSingleValueFields');
  for (const name of ['maxSessionInvalidFrames', 'maxSessionRejectedStreams', 'maxOriginSetSize'] as const) {
    if (options[name] !== undefined) validateUint32(options[name], `options.${name}`);
  }
  return options;
}

/** A negative number wraps round, so that -1 means no limit. */
export function limitOr(value: unknown, fallback: number, least = 0): number {
  return typeof value === 'number' ? Math.max(Math.min(value, 2 ** 32 - 1) >>> 0, least) : fallback;
}

export function limitsOf(options: SessionOptions, isServer: boolean): Limits {
  const { maxSendHeaderBlockLength, paddingStrategy } = options;
  return {
    deflateTableSize: limitOr(options.maxDeflateDynamicTableSize, 4096),
    settingsPerFrame: limitOr(options.maxSettings, 32, 1),
    memory: limitOr(options.maxSessionMemory, 10, 1) * MEGABYTE,
    // A request needs four pseudo-headers, and a response one.
    headerPairs: limitOr(options.maxHeaderListPairs, 128, isServer ? 4 : 1),
    sentHeaderBlock: maxSendHeaderBlockLength === undefined ? undefined : limitOr(maxSendHeaderBlockLength, 65536),
    peerStreams: limitOr(options.peerMaxConcurrentStreams, 100),
    reservedStreams: limitOr(options.maxReservedRemoteStreams, 200),
    rejectedStreams: limitOr(options.maxSessionRejectedStreams, 100),
    invalidFrames: limitOr(options.maxSessionInvalidFrames, 1000),
    resetBurst: limitOr(options.streamResetBurst, 1000, 1),
    resetRate: limitOr(options.streamResetRate, 33, 1),
    strictWhitespace: options.strictFieldWhitespaceValidation !== false,
    padding: paddingStrategy === 1 || paddingStrategy === 2 ? paddingStrategy : 0,
  };
}

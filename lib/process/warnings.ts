import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateString } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';
import { process } from './process.ts';

export interface Warning extends Error {
  code?: string;
  detail?: string;
}

interface WarningOptions {
  type?: unknown;
  code?: unknown;
  detail?: unknown;
  ctor?: unknown;
}

function readOptions(details: unknown[]): WarningOptions {
  const [first] = details;
  if (typeof first === 'object' && first !== null && !Array.isArray(first)) {
    return { ...first, type: (first as WarningOptions).type || undefined };
  }
  const ctorAt = details.findIndex((detail) => typeof detail === 'function');
  const [type, code] = ctorAt < 0 ? details : details.slice(0, ctorAt);
  return { type, code, ctor: details[ctorAt] };
}

function toWarning(warning: unknown, { type, code, detail, ctor }: WarningOptions): Warning {
  if (type !== undefined) validateString(type, 'type');
  if (code !== undefined) validateString(code, 'code');
  if (warning instanceof Error) return warning;
  if (typeof warning !== 'string') throw ERR_INVALID_ARG_TYPE('warning', ['Error', 'string'], warning);
  const made: Warning = new Error(warning);
  made.name = type || 'Warning';
  if (code !== undefined) made.code = code;
  if (typeof detail === 'string') made.detail = detail;
  Error.captureStackTrace(made, typeof ctor === 'function' ? ctor : raiseWarning);
  return made;
}

/** `process.emitWarning`. */
export function raiseWarning(input: string | Error, ...details: unknown[]): void {
  const warning = toWarning(input, readOptions(details));
  const isDeprecation = warning.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  const isFatal = isDeprecation && process.throwDeprecation;
  nextTick(() => {
    if (isFatal) throw warning;
    process.emit('warning', warning);
  });
}

/** Goes through `process.emitWarning`, which packages replace to filter warnings. */
export function emitWarning(warning: string | Error, ...details: unknown[]): void {
  process.emitWarning(warning, ...details);
}

const announced = new Set<string>();

function isFirst(key: string): boolean {
  return !announced.has(key) && Boolean(announced.add(key));
}

/** Warns once for each code, such as DEP0005. */
export function warnDeprecated(message: string, code: string): void {
  if (isFirst(code)) emitWarning(message, 'DeprecationWarning', code);
}

/** The same, but only under --pending-deprecation. */
export function warnPendingDeprecation(message: string, code: string): void {
  if (hasOption('--pending-deprecation') || process.env.NODE_PENDING_DEPRECATION === '1') warnDeprecated(message, code);
}

export function warnExperimental(feature: string): void {
  if (!isFirst(feature)) return;
  emitWarning(`${feature} is an experimental feature and might change at any time`, 'ExperimentalWarning');
}

export function onWarning(warning: unknown): void {
  if (warning instanceof Error) load('process/warning-output').printWarning(warning);
}

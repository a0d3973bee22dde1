import { signalTable } from 'native:system';
import { ERR_INVALID_ARG_TYPE, ERR_UNKNOWN_SIGNAL } from '../core/errors.ts';

export type Signal = string | number;

const table = signalTable();

/** Null for 0. */
export const signalName = (signal: number): string | null =>
  signal === 0 ? null : (table.find(([, number]) => number === signal)?.[0] ?? `SIG${signal}`);

export function signalNumber(signal: unknown): number {
  const wanted = typeof signal === 'string' ? signal.toUpperCase() : signal;
  const found = table.find(([name, number]) => name === wanted || number === wanted);
  if (found === undefined) throw ERR_UNKNOWN_SIGNAL(signal);
  return found[1];
}

/** Reads the `killSignal` option. */
export function killSignalNumber(signal: unknown): number {
  if (signal != null && typeof signal !== 'string' && typeof signal !== 'number') {
    throw ERR_INVALID_ARG_TYPE('options.killSignal', ['string', 'number'], signal);
  }
  return signalNumber(signal ?? 'SIGTERM');
}

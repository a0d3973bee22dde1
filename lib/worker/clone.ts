import { ERR_MISSING_ARGS } from '../core/errors.ts';
import { invalidArgument } from './errors.ts';
import { arrivals, clone, NO_TRANSFERS, readIterable, wrap } from './parcel.ts';

const refuse = (problem: string): Error => invalidArgument(`Failed to execute 'structuredClone': ${problem}`);

function readOptions(options: unknown): readonly unknown[] {
  if (options === undefined || options === null) return NO_TRANSFERS;
  if (Object(options) !== options) throw refuse('Options cannot be converted to a dictionary');
  const { transfer } = options as { transfer?: unknown };
  const transfers = transfer === undefined ? NO_TRANSFERS : readIterable(transfer);
  if (transfers === undefined) throw refuse('transfer in Options cannot be converted to sequence.');
  const primitiveAt = transfers.findIndex((item) => Object(item) !== item);
  if (primitiveAt >= 0) throw refuse(`transfer in Options[${primitiveAt}] is not an object.`);
  return transfers;
}

export function structuredClone<T>(value: T, options?: { transfer?: Iterable<unknown> } | null): T {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('value');
  const transfers = readOptions(options);
  if (transfers.length === 0) return clone(value) as T;
  const copy = wrap(value, transfers).open();
  arrivals.objects = NO_TRANSFERS;
  return copy as T;
}

// The parts of `process.binding` that old packages read. None of them reaches the system.
import { load } from 'eddy:library';
import { errorName, errorTable } from 'native:system';
import { ERR_NOT_IMPLEMENTED } from '../core/errors.ts';
import { warnPendingDeprecation } from './warnings.ts';

const bindings = new Map<string, () => object>([
  ['http_parser', () => ({ ...load('http/public-parser'), methods: load('http/methods').METHODS })],
  ['util', () => ({ ...load('util/types') })],
  [
    'uv',
    () => ({
      errname: errorName,
      getErrorMap: () => new Map(errorTable().map(([status, ...words]) => [status, words])),
      ...Object.fromEntries(errorTable().map(([status, name]) => [`UV_${name}`, status])),
    }),
  ],
]);

export function binding(name: string): object {
  warnPendingDeprecation('process.binding() is deprecated. Please use public APIs instead.', 'DEP0111');
  const make = bindings.get(String(name));
  if (make === undefined) throw ERR_NOT_IMPLEMENTED(`process.binding('${name}')`);
  return make();
}

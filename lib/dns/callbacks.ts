import { ERR_MISSING_ARGS } from '../core/errors.ts';
import { kPromisifyNames } from '../core/properties.ts';
import { validateFunction } from '../core/validate.ts';
import { lookUpAddresses, lookUpService, validateHostname } from './lookup.ts';
import { defineQueries, ResolverBase } from './resolver.ts';

type Callback = (error: Error | null, ...results: unknown[]) => void;
type LookupCallback = (error: Error | null, ...results: never[]) => void;

export function lookup(hostname: string, second: unknown, third?: LookupCallback): void {
  const [options, callback] = (typeof second === 'function' ? [undefined, second] : [second, third]) as [
    unknown,
    Callback,
  ];
  validateHostname(hostname);
  validateFunction(callback, 'callback');
  lookUpAddresses(
    hostname,
    options,
  )((error, found) => {
    if (found === undefined) callback(error);
    else if (Array.isArray(found)) callback(null, found);
    else callback(null, found.address, found.family);
  });
}

export function lookupService(address: string, port: number, callback: Callback): void {
  if (arguments.length !== 3) throw ERR_MISSING_ARGS('address', 'port', 'callback');
  const work = lookUpService(address, port);
  validateFunction(callback, 'callback');
  work((error, names) => (names ? callback(null, names.hostname, names.service) : callback(error)));
}

Object.defineProperty(lookup, kPromisifyNames, { value: ['address', 'family'] });
Object.defineProperty(lookupService, kPromisifyNames, { value: ['hostname', 'service'] });

export class Resolver extends ResolverBase {}

export const queries = defineQueries(
  Resolver,
  (plan) =>
    function (name, ...rest: unknown[]) {
      const [second, callback] = rest.length > 1 || typeof rest[0] === 'string' ? rest : [undefined, rest[0]];
      const work = plan(this, name, second);
      validateFunction(callback, 'callback');
      work(callback as Callback);
    },
);

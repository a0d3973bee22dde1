import { ERR_MISSING_ARGS } from '../core/errors.ts';
import { lookUpAddresses, lookUpService, validateHostname } from './lookup.ts';
import { defineQueries, ResolverBase } from './resolver.ts';
import type { Work } from './work.ts';

function promised<T>(work: Work<T>): Promise<T> {
  return new Promise((resolve, reject) => work((error, result) => (error ? reject(error) : resolve(result as T))));
}

export function lookup(hostname: string, options?: unknown): Promise<unknown> {
  validateHostname(hostname);
  return promised(lookUpAddresses(hostname, options));
}

export function lookupService(address: string, port: number): Promise<unknown> {
  if (arguments.length !== 2) throw ERR_MISSING_ARGS('address', 'port');
  return promised(lookUpService(address, port));
}

export class Resolver extends ResolverBase {}

export const queries = defineQueries(
  Resolver,
  (plan) =>
    function (name, second?: unknown) {
      return promised(plan(this, name, second));
    },
);

import { load } from 'eddy:library';
import { ADDRCONFIG, ALL, V4MAPPED } from 'native:lookup';
import { defineLazy } from '../core/properties.ts';
import { lookup, lookupService, queries, Resolver } from '../dns/callbacks.ts';
import { errorCodes } from '../dns/errors.ts';
import { getDefaultResultOrder, setDefaultResultOrder } from '../dns/lookup.ts';

export default defineLazy(
  {
    lookup,
    lookupService,
    Resolver,
    getDefaultResultOrder,
    setDefaultResultOrder,
    ADDRCONFIG,
    ALL,
    V4MAPPED,
    ...errorCodes,
    ...queries,
  },
  { promises: () => load('node/dns/promises').default },
);

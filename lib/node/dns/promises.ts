import { errorCodes } from '../../dns/errors.ts';
import { getDefaultResultOrder, setDefaultResultOrder } from '../../dns/lookup.ts';
import { lookup, lookupService, queries, Resolver } from '../../dns/promises.ts';

export default {
  lookup,
  lookupService,
  Resolver,
  getDefaultResultOrder,
  setDefaultResultOrder,
  ...errorCodes,
  ...queries,
};

import { ERR_NOT_IMPLEMENTED } from '../core/errors.ts';

async function fetch(): Promise<never> {
  throw ERR_NOT_IMPLEMENTED('fetch');
}

Object.assign(globalThis, { fetch });

import { ERR_NOT_IMPLEMENTED } from '../core/errors.ts';

function fork(): never {
  throw ERR_NOT_IMPLEMENTED('cluster.fork');
}

export default { isWorker: false, isMaster: true, isPrimary: true, fork };

import { ERR_NOT_IMPLEMENTED } from '../core/errors.ts';
import { isMainThread, threadId } from '../worker/identity.ts';
import { isMarkedAsUntransferable, markAsUntransferable } from '../worker/transferable.ts';

function Worker(): never {
  throw ERR_NOT_IMPLEMENTED('Worker');
}

export default {
  isInternalThread: false,
  isMainThread: isMainThread(),
  markAsUntransferable,
  isMarkedAsUntransferable,
  resourceLimits: {},
  threadId: threadId(),
  threadName: '',
  Worker,
  parentPort: null,
  workerData: null,
};

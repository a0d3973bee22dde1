import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';
import { isMainThread, threadId } from '../worker/identity.ts';
import { getEnvironmentData, SHARE_ENV, setEnvironmentData, thisThread } from '../worker/this-thread.ts';
import { isMarkedAsUntransferable, markAsUntransferable } from '../worker/transferable.ts';

const { briefing } = thisThread;

// Many packages load this module only to read `isMainThread`.
export default defineLazy(
  {
    isInternalThread: briefing?.entry.kind === 'internal',
    isMainThread: isMainThread(),
    threadId: threadId(),
    threadName: briefing?.name ?? '',
    parentPort:
      briefing && briefing.entry.kind !== 'internal' ? load('worker/port').portOver(briefing.parentPort) : null,
    workerData: briefing ? briefing.workerData : null,
    resourceLimits: briefing?.resourceLimits ?? {},
    SHARE_ENV,
    markAsUntransferable,
    isMarkedAsUntransferable,
    getEnvironmentData,
    setEnvironmentData,
  },
  {
    Worker: () => load('worker/worker').Worker,
    MessagePort: () => load('worker/port').MessagePort,
    MessageChannel: () => load('worker/port').MessageChannel,
    BroadcastChannel: () => load('worker/broadcast').BroadcastChannel,
    markAsUncloneable: () => load('worker/parcel').markAsUncloneable,
    moveMessagePortToContext: () => load('worker/moved-port').moveMessagePortToContext,
    receiveMessageOnPort: () => load('worker/port').receiveMessageOnPort,
    postMessageToThread: () => load('worker/letters').postMessageToThread,
    locks: () => load('worker/locks').locks,
  },
);

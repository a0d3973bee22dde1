// postMessageToThread. A letter carries a port for the reply, which closes if nobody ever reads the letter.
import { openChannel, postToNamed } from 'native:port';
import { validateNumber } from '../core/validate.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { process } from '../process/process.ts';
import { addressOf, type Letter } from './control.ts';
import { Endpoint } from './endpoint.ts';
import {
  ERR_WORKER_MESSAGING_ERRORED,
  ERR_WORKER_MESSAGING_FAILED,
  ERR_WORKER_MESSAGING_SAME_THREAD,
  ERR_WORKER_MESSAGING_TIMEOUT,
} from './errors.ts';
import { threadId } from './identity.ts';
import { readTransfers, wrap } from './parcel.ts';

export function deliver({ source, value, reply }: Letter): void {
  try {
    if (process.emit('workerMessage', value, source)) reply.post(true);
  } catch {
    reply.post(false);
  }
  reply.close();
}

export function postMessageToThread(
  destination: number,
  value?: unknown,
  transferList?: unknown,
  timeout?: number,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const isTimeoutThird = typeof transferList === 'number' && timeout === undefined;
    const limit = isTimeoutThird ? transferList : timeout;
    if (limit !== undefined) validateNumber(limit, 'timeout', 0);
    if (destination === threadId()) throw ERR_WORKER_MESSAGING_SAME_THREAD();
    const transfers = readTransfers(isTimeoutThird ? undefined : transferList);
    const [near, reply] = openChannel();
    const replies = new Endpoint(near, {
      onMessage: (wasHandled) => (wasHandled ? resolve() : reject(ERR_WORKER_MESSAGING_ERRORED())),
      onClose() {
        clearTimeout(timer);
        reject(ERR_WORKER_MESSAGING_FAILED());
      },
    }).start();
    const giveUp = (): void => {
      reject(ERR_WORKER_MESSAGING_TIMEOUT());
      replies.close();
    };
    const timer = limit === undefined ? undefined : setTimeout(giveUp, limit);
    try {
      const letter: Letter = { type: 'letter', source: threadId(), value, reply };
      postToNamed(addressOf(destination), wrap(letter, transfers));
      replies.setRef(true);
    } finally {
      reply.close();
    }
  });
}

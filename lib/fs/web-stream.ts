import { load } from 'eddy:library';
import { ERR_INVALID_STATE } from '../core/errors.ts';
import { validateBoolean, validateObject } from '../core/validate.ts';
import { emitWarning } from '../process/warnings.ts';
import type { Options } from './arguments.ts';
import { type FileHandle, kUsers } from './file-handle.ts';

interface Controller {
  byobRequest: { view: ArrayBufferView; respond(count: number): void };
  close(): void;
}

const locked = new WeakSet<FileHandle>();

export function webStreamOf(handle: FileHandle, options: Options, isClosing: boolean): object {
  if (handle.fd === -1) throw ERR_INVALID_STATE('The FileHandle is closed');
  if (isClosing) throw ERR_INVALID_STATE('The FileHandle is closing');
  if (locked.has(handle)) throw ERR_INVALID_STATE('The FileHandle is locked');
  validateObject(options, 'options');
  const { type = 'bytes', autoClose = false } = options;
  validateBoolean(autoClose, 'options.autoClose');
  if (type !== 'bytes') {
    const message = 'A non-"bytes" options.type has no effect. A byte-oriented steam is always created.';
    emitWarning(message, 'ExperimentalWarning');
  }
  locked.add(handle);
  handle[kUsers]++;
  let isOver = false;
  const leave = async (): Promise<void> => {
    if (isOver) return;
    isOver = true;
    handle[kUsers]--;
    if (autoClose) await handle.close();
  };
  const end = (controller: Controller): Promise<void> => {
    const left = leave();
    controller.close();
    controller.byobRequest?.respond(0);
    return left;
  };
  return new (load('node/stream/web').default.ReadableStream)({
    type: 'bytes',
    autoAllocateChunkSize: 16 * 1024,
    start(controller: Controller) {
      handle.once('close', () => isOver || end(controller));
    },
    async pull(controller: Controller) {
      const { bytesRead } = await handle.read(controller.byobRequest.view);
      if (isOver) return;
      if (bytesRead > 0) controller.byobRequest.respond(bytesRead);
      else await end(controller);
    },
    cancel: leave,
  } as never);
}

import { clearLine, clearScreenDown, cursorTo, moveCursor } from '../readline/cursor.ts';
import { Interface } from '../readline/interface.ts';
import { emitKeypressEvents } from '../readline/keys.ts';
import promises from './readline/promises.ts';

function createInterface(...args: ConstructorParameters<typeof Interface>) {
  return new Interface(...args);
}

export default {
  Interface,
  clearLine,
  clearScreenDown,
  createInterface,
  cursorTo,
  emitKeypressEvents,
  moveCursor,
  promises,
};

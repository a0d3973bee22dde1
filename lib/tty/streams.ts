import { load } from 'eddy:library';
import { guardStream } from 'native:leaving';
import { Terminal } from 'native:terminal';
import { defineError, type SystemError } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { callError, detailedError } from '../io/errors.ts';
import { Socket, type SocketOptions } from '../net/socket.ts';
import { getColorDepth, hasColors } from './colors.ts';

type Callback = (error?: Error | null) => void;

const ERR_INVALID_FD = defineError(
  'ERR_INVALID_FD',
  RangeError,
  (fd: unknown) => `"fd" must be a positive integer: ${fd}`,
);

function openTerminal(fd: number): Terminal {
  if (fd >> 0 !== fd || fd < 0) throw ERR_INVALID_FD(fd);
  guardStream(fd);
  try {
    return new Terminal(fd);
  } catch (error) {
    throw detailedError(
      'ERR_TTY_INIT_FAILED',
      'TTY initialization failed',
      (error as SystemError).errno,
      'uv_tty_init',
    );
  }
}

const terminalOf = ({ _handle }: Socket): Terminal | undefined => (_handle instanceof Terminal ? _handle : undefined);

export type ReadStream = InstanceType<typeof ReadStream>;
export const ReadStream = legacyConstructor(
  class ReadStream extends Socket {
    declare isRaw: boolean;
    declare isTTY: boolean;

    static override construct(self: ReadStream, fd: number, options?: SocketOptions): void {
      Socket.call(self, { readableHighWaterMark: 0, handle: openTerminal(fd), manualStart: true, ...options });
      self.isRaw = false;
      self.isTTY = true;
    }

    setRawMode(mode: boolean): this {
      const status = terminalOf(this)?.setRawMode(Boolean(mode)) ?? 0;
      if (status < 0) this.emit('error', callError(status, 'setRawMode'));
      else this.isRaw = Boolean(mode);
      return this;
    }
  },
);

export type WriteStream = InstanceType<typeof WriteStream>;
export const WriteStream = legacyConstructor(
  class WriteStream extends Socket {
    declare isTTY: boolean;
    declare columns?: number;
    declare rows?: number;
    declare getColorDepth: typeof getColorDepth;
    declare hasColors: typeof hasColors;

    static override construct(self: WriteStream, fd: number): void {
      const handle = openTerminal(fd);
      Socket.call(self, { readableHighWaterMark: 0, handle, manualStart: true });
      handle.flush(); // From here on, each write waits for the terminal.
      const [status, columns, rows] = handle.windowSize();
      if (status === 0) Object.assign(self, { columns, rows });
    }

    _refreshSize(): void {
      const [status, columns, rows] = terminalOf(this)?.windowSize() ?? [0, this.columns, this.rows];
      if (status < 0) {
        this.emit('error', callError(status, 'getWindowSize'));
      } else if (columns !== this.columns || rows !== this.rows) {
        Object.assign(this, { columns, rows }).emit('resize');
      }
    }

    getWindowSize(): [columns?: number, rows?: number] {
      return [this.columns, this.rows];
    }

    cursorTo(x: number, y?: number | Callback, callback?: Callback): boolean {
      return load('readline/cursor').cursorTo(this, x, y, callback);
    }

    moveCursor(dx: number, dy: number, callback?: Callback): boolean {
      return load('readline/cursor').moveCursor(this, dx, dy, callback);
    }

    clearLine(direction: number, callback?: Callback): boolean {
      return load('readline/cursor').clearLine(this, direction, callback);
    }

    clearScreenDown(callback?: Callback): boolean {
      return load('readline/cursor').clearScreenDown(this, callback);
    }
  },
);

Object.assign(WriteStream.prototype, { isTTY: true, getColorDepth, hasColors });

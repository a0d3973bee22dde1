import { now } from 'native:loop';
import { isOpen } from 'native:stream_writes';
import { clearTimeout, setTimeout, type Timeout } from '../loop/timers.ts';
import type { Socket } from './socket.ts';

/**
 * Tells a socket when nothing has moved for a while. Traffic never touches the timer: the handle notes when
 * it was last active, and a timer that fires too early waits for the rest.
 */
export class IdleTimeout {
  readonly #socket: Socket;
  #timer: Timeout | undefined;
  #due = 0;
  #duration = 0;
  #activeAt = 0;
  #wasTold = false;

  constructor(socket: Socket) {
    this.#socket = socket;
  }

  /** A duration of 0 turns it off. */
  start(duration: number): void {
    this.#duration = duration;
    if (duration === 0) return;
    this.refresh();
    if (this.#timer === undefined || this.#due > this.#activeAt + duration) this.#wait(this.#activeAt, duration);
  }

  refresh(): void {
    this.#activeAt = now();
    this.#wasTold = false;
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #wait(time: number, delay: number): void {
    this.stop();
    this.#due = time + delay;
    this.#timer = setTimeout(IdleTimeout.#check, delay, this).unref();
  }

  static #check(self: IdleTimeout): void {
    self.#timer = undefined;
    if (self.#duration === 0) return;
    const time = now();
    const handle = self.#socket._handle;
    const movedAt = handle && isOpen(handle) ? time - handle.idleTime() : 0;
    if (movedAt > self.#activeAt) {
      self.#activeAt = movedAt;
      self.#wasTold = false;
    }
    const left = self.#activeAt + self.#duration - time;
    self.#wait(time, left > 0 ? left : self.#duration);
    if (left > 0 || self.#wasTold) return;
    self.#wasTold = true;
    self.#socket._onTimeout();
  }
}

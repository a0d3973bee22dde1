// One end of a channel, delivering to plain callbacks. MessagePort, BroadcastChannel and Worker are its faces.
import type { Port } from 'native:port';
import { currentFrame, setFrame, tracking } from '../loop/context.ts';
import { betweenCallbacks } from '../loop/ticks.ts';
import { emitWarning } from '../process/warnings.ts';
import { arrivals, NO_TRANSFERS, type Place, wrap } from './parcel.ts';

/** A port that feeds itself must not starve the loop. */
const LEAST_BATCH = 1000;

export interface Receiver {
  onMessage(value: unknown, transferred: readonly unknown[]): void;
  /** A message could not be read. Without this, the error is uncaught. */
  onMessageError?(error: unknown): void;
  onClose?(): void;
}

export class Endpoint {
  readonly handle: Port;
  /** Where messages are made, if not in the main context. */
  place: Place | undefined = undefined;
  isOpen = true;
  readonly #receiver: Receiver;
  readonly #frame = currentFrame();
  #resource: object = this;
  #isListening = false;
  #isWanted = false;
  #hasMissedCall = false;
  #isRefed = false;

  constructor(handle: Port, receiver: Receiver) {
    this.handle = handle;
    this.#receiver = receiver;
    handle.onReadable = (backlog) => this.#pump(Math.max(backlog, LEAST_BATCH));
    handle.onClose = () => this.#finish();
  }

  /** Shows this endpoint to async_hooks. */
  track(resource: object = this): this {
    this.#resource = resource;
    tracking.tracker?.init(resource, 'MESSAGEPORT');
    return this;
  }

  /** False if the port has closed. The value is cloned even so. */
  post(value: unknown, transfers: readonly unknown[] = NO_TRANSFERS): boolean {
    return transfers.length === 0 ? this.handle.post(value) : this.handle.postParcel(wrap(value, transfers));
  }

  /** For a transfer list that holds the other end: nothing could ever receive the message. */
  postIntoItself(value: unknown, transfers: readonly unknown[]): boolean {
    wrap(value, transfers).discard();
    emitWarning('The target port was posted to itself, and the communication channel was lost');
    return true;
  }

  start(): this {
    this.#isListening = true;
    if (this.#hasMissedCall) this.handle.wake();
    this.#hasMissedCall = false;
    return this;
  }

  /** The first listener starts an endpoint and keeps the loop alive, until the last one leaves. */
  setWanted(isWanted: boolean): void {
    if (isWanted === this.#isWanted) return;
    this.#isWanted = isWanted;
    this.setRef(isWanted);
    if (isWanted) this.start();
    else this.#isListening = false;
  }

  setRef(wanted: boolean): void {
    this.#isRefed = wanted;
    this.handle.setRef(wanted);
  }

  hasRef(): boolean {
    return this.#isRefed;
  }

  close(): void {
    this.isOpen = false;
    this.handle.close();
  }

  /** Takes the next message without waiting for the loop. */
  take(): { message: unknown } | undefined {
    const message = this.#receive();
    arrivals.objects = NO_TRANSFERS;
    if (message === this.handle) return undefined;
    if (this.#hasMissedCall && this.handle.isFinished()) this.close();
    return { message };
  }

  /** Delivers all that waits, now. */
  drain(): void {
    while (this.#deliverNext());
  }

  #receive(): unknown {
    if (this.place === undefined) return this.handle.receive();
    arrivals.place = this.place;
    try {
      return this.handle.receive(this.place.anchor);
    } finally {
      arrivals.place = undefined;
    }
  }

  #pump(budget: number): void {
    let isCaughtUp = false;
    try {
      for (let left = budget; left > 0 && this.#isListening; left--) {
        setFrame(this.#frame);
        isCaughtUp = !this.#deliverNext();
        if (isCaughtUp) break;
        betweenCallbacks();
      }
    } finally {
      if (this.handle.isFinished()) this.close();
      else if (!this.#isListening) this.#hasMissedCall = true;
      else if (!isCaughtUp) this.handle.wake();
    }
  }

  #deliverNext(): boolean {
    let value: unknown;
    try {
      value = this.#receive();
    } catch (error) {
      arrivals.objects = NO_TRANSFERS;
      if (this.#receiver.onMessageError === undefined) throw error;
      this.#receiver.onMessageError(error);
      return true;
    }
    if (value === this.handle) return false;
    const { objects } = arrivals;
    arrivals.objects = NO_TRANSFERS;
    const { tracker } = tracking;
    tracker?.before(this.#resource);
    this.#receiver.onMessage(value, objects);
    tracker?.after(this.#resource);
    return true;
  }

  #finish(): void {
    this.isOpen = false;
    this.#isRefed = false;
    setFrame(this.#frame);
    const notify = (): void => this.#receiver.onClose?.();
    if (tracking.tracker === undefined) notify();
    else tracking.tracker.run(this.#resource, notify);
  }
}

import { now } from 'native:timing';
import { Queue } from '../core/queue.ts';
import { currentFrame, type Frame, setFrame, tracking } from '../loop/context.ts';

export type Answer<T> = (error: Error | null, value: T | undefined, milliseconds: number) => void;

interface Awaited<T> {
  answer: Answer<T>;
  since: number;
  frame: Frame | undefined;
}

/** PING or SETTINGS frames that the peer has yet to acknowledge, which it does in order. */
export class Acknowledgements<T> {
  readonly #awaited = new Queue<Awaited<T>>();
  readonly #asyncType: string;

  constructor(asyncType: string) {
    this.#asyncType = asyncType;
  }

  get count(): number {
    return this.#awaited.length;
  }

  expect(answer: Answer<T>): void {
    const awaited = { answer, since: now(), frame: currentFrame() };
    tracking.tracker?.init(awaited, this.#asyncType);
    this.#awaited.push(awaited);
  }

  /** Answers the oldest, in the async context that asked. */
  settle(error: Error | null, value?: T): void {
    const awaited = this.#awaited.shift();
    const answer = (): void => awaited.answer(error, value, now() - awaited.since);
    const outer = currentFrame();
    setFrame(awaited.frame);
    if (tracking.tracker) tracking.tracker.run(awaited, answer);
    else answer();
    setFrame(outer);
  }
}

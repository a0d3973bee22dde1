import { Queue } from '../core/queue.ts';
import { currentFrame, type Frame, setFrame } from '../loop/context.ts';
import { process } from '../process/process.ts';

export type Answer<T> = (error: Error | null, value: T | undefined, milliseconds: number) => void;

interface Awaited<T> {
  answer: Answer<T>;
  since: number;
  frame: Frame | undefined;
}

/** PING or SETTINGS frames that the peer has yet to acknowledge, which it does in order. */
export class Acknowledgements<T> {
  readonly #awaited = new Queue<Awaited<T>>();

  get count(): number {
    return this.#awaited.length;
  }

  expect(answer: Answer<T>): void {
    this.#awaited.push({ answer, since: process.uptime(), frame: currentFrame() });
  }

  /** Answers the oldest, in the async context that asked. */
  settle(error: Error | null, value?: T): void {
    const { answer, since, frame } = this.#awaited.shift();
    const outer = currentFrame();
    setFrame(frame);
    answer(error, value, (process.uptime() - since) * 1000);
    setFrame(outer);
  }
}

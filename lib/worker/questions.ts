// The parent's side of answers.ts.
import { load } from 'eddy:library';
import type { Thread } from 'native:worker';
import type { ANSWERS } from './answers.ts';
import type { ToParent } from './control.ts';
import { ERR_WORKER_NOT_RUNNING } from './errors.ts';
import { unpackFailure } from './failure.ts';

type Answers = typeof ANSWERS;

export interface ProfileHandle extends AsyncDisposable {
  stop(): Promise<string | undefined>;
}

export class Questions {
  readonly #thread: Thread;
  readonly #open = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;

  constructor(thread: Thread) {
    this.#thread = thread;
  }

  ask<N extends keyof Answers>(name: N, ...[argument]: Parameters<Answers[N]>): Promise<ReturnType<Answers[N]>> {
    const id = ++this.#lastId;
    if (!this.#thread.ask(JSON.stringify({ id, name, argument }))) return Promise.reject(ERR_WORKER_NOT_RUNNING());
    const pending = Promise.withResolvers<unknown>();
    this.#open.set(id, pending);
    return pending.promise as Promise<ReturnType<Answers[N]>>;
  }

  async startProfile(name: 'startCpuProfile' | 'startHeapProfile', options?: object): Promise<ProfileHandle> {
    const index = await this.ask(name, options);
    let profile: Promise<string | undefined> | undefined;
    const stop = (): Promise<string | undefined> => {
      profile ??= this.ask('stopProfile', index);
      return profile;
    };
    return { stop, [Symbol.asyncDispose]: async () => void (await stop()) };
  }

  async heapSnapshot(options?: object): Promise<object> {
    return load('stream/readable').Readable.from(await this.ask('heapSnapshot', options), { objectMode: false });
  }

  onAnswer({ id, value, failure }: ToParent & { type: 'answer' }): void {
    const pending = this.#open.get(id);
    this.#open.delete(id);
    if (failure === undefined) pending?.resolve(value);
    else pending?.reject(unpackFailure(failure));
  }

  /** Node leaves these pending for good. They are rejected, but not reported if nobody waits for them. */
  onEnd(): void {
    for (const { promise, reject } of this.#open.values()) {
      promise.catch(() => {});
      reject(ERR_WORKER_NOT_RUNNING());
    }
    this.#open.clear();
  }
}

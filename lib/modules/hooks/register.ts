// `module.register`. Its hooks run on a thread of their own, so that `require` and
// `import.meta.resolve` can wait for them.
import { hasOption, optionValues } from 'native:engine';
import { defineError } from '../../core/errors.ts';
import { atFinalExit } from '../../process/exit.ts';
import { process } from '../../process/process.ts';
import { emitWarning, warnDeprecated } from '../../process/warnings.ts';
import { isURL } from '../../url/url.ts';
import { type Failure, unpackFailure } from '../../worker/failure.ts';
import { MessageChannel, receiveMessageOnPort } from '../../worker/port.ts';
import { kInternal, Worker } from '../../worker/worker.ts';
import { workingFolderUrl } from '../esm/resolve.ts';
import type { LoadContext, Loaded, ResolveContext, Resolved } from '../esm/types.ts';
import { type AsyncHooks, interception, type Later } from '../interception.ts';

export interface Question {
  id: number;
  method: keyof AsyncHooks | 'takeCoverage';
  args: unknown[];
}

export type Reply =
  | { kind: 'value'; id: number; value: unknown }
  | { kind: 'failure'; id: number; failure: Failure }
  /** The thread has nothing left to do, and the hook's promise has not settled. */
  | { kind: 'stalled'; id: number }
  | { kind: 'exit'; code: number }
  | { kind: 'crash'; failure: Failure };

const ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED = defineError(
  'ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED',
  Error,
  'Async loader request never settled',
);

class HooksThread implements AsyncHooks {
  readonly #port: MessageChannel['port1'];
  /** Counts replies, for `Atomics.wait`. */
  readonly #bell = new Int32Array(new SharedArrayBuffer(4));
  readonly #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;
  #hasEnded = false;

  constructor() {
    const { port1, port2 } = new MessageChannel();
    const workerData = { port: port2, bell: this.#bell };
    new Worker('', { [kInternal]: 'modules/hooks/thread', workerData, transferList: [port2] }).unref();
    this.#port = port1;
    port1.on('message', (reply: Reply) => this.#settle(reply));
    port1.unref();
    // The thread never ends by itself, which is when it would write its counts.
    if (process.env.NODE_V8_COVERAGE) atFinalExit(() => this.#hasEnded || this.#ask('takeCoverage', [], true));
  }

  resolve(specifier: string, context: ResolveContext, mustBlock: boolean): Later<Resolved> {
    return this.#ask('resolve', [specifier, context], mustBlock) as Later<Resolved>;
  }

  load(url: string, context: LoadContext, mustBlock: boolean): Later<Loaded> {
    return this.#ask('load', [url, context], mustBlock) as Later<Loaded>;
  }

  register(specifier: string, parentURL: string, data: unknown, transferList?: unknown[]): void {
    this.#ask('register', [specifier, parentURL, data], true, transferList);
  }

  #ask(method: Question['method'], args: unknown[], mustBlock: boolean, transferList?: unknown[]): unknown {
    const id = ++this.#lastId;
    this.#port.postMessage({ id, method, args } satisfies Question, transferList);
    if (mustBlock) return this.#waitFor(id);
    const answer = Promise.withResolvers();
    this.#waiting.set(id, answer);
    this.#port.ref();
    return answer.promise;
  }

  #waitFor(id: number): unknown {
    for (;;) {
      const rung = Atomics.load(this.#bell, 0);
      const reply = receiveMessageOnPort(this.#port)?.message as Reply | undefined;
      if (reply === undefined) Atomics.wait(this.#bell, 0, rung);
      else if (!('id' in reply) || reply.id !== id) this.#settle(reply);
      else if (reply.kind === 'value') return reply.value;
      else if (reply.kind === 'failure') throw unpackFailure(reply.failure);
      else throw ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED();
    }
  }

  #settle(reply: Reply): void {
    this.#hasEnded ||= !('id' in reply);
    if (reply.kind === 'crash') throw unpackFailure(reply.failure);
    if (reply.kind === 'exit') {
      process.exit(reply.code);
      return;
    }
    const answer = this.#waiting.get(reply.id);
    this.#waiting.delete(reply.id);
    if (this.#waiting.size === 0) this.#port.unref();
    if (reply.kind === 'value') answer?.resolve(reply.value);
    else if (reply.kind === 'failure') answer?.reject(unpackFailure(reply.failure));
  }
}

function hooks(): AsyncHooks {
  interception.asyncHooks ??= new HooksThread();
  return interception.asyncHooks;
}

interface Options {
  parentURL?: string | object;
  data?: unknown;
  transferList?: unknown[];
}

export function register(specifier: string | object, parent?: string | Options, more?: Options): void {
  warnDeprecated('`module.register()` is deprecated. Use `module.registerHooks()` instead.', 'DEP0205');
  const isOptions = typeof parent === 'object' && parent !== null && !isURL(parent);
  const { parentURL = 'data:', data, transferList }: Options = isOptions ? parent : { ...more, parentURL: parent };
  hooks().register(`${specifier}`, `${parentURL}`, data, transferList);
}

export function registerFromCommandLine(): void {
  const loaders = optionValues('--experimental-loader');
  const calls = loaders.map((loader) => `register(${JSON.stringify(encodeURI(loader))}, pathToFileURL("./"))`);
  const script = `import { register } from "node:module"; import { pathToFileURL } from "node:url"; ${calls.join('; ')};`;
  if (!hasOption('--no-warnings')) {
    const advice = `instead use \`register()\`:\n--import 'data:text/javascript,${script}'`;
    emitWarning(`\`--experimental-loader\` may be removed in the future; ${advice}`, 'ExperimentalWarning');
  }
  for (const loader of loaders) hooks().register(loader, workingFolderUrl(), undefined);
}

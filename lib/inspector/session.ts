import { disableCache } from 'native:compile_cache';
import { admit, LocalSession } from 'native:inspector';
import { validateFunction, validateObject, validateString } from '../core/validate.ts';
import { EventEmitter } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { emitWarning } from '../process/warnings.ts';
import { isMainThread } from '../worker/identity.ts';
import {
  ERR_INSPECTOR_ALREADY_CONNECTED,
  ERR_INSPECTOR_CLOSED,
  ERR_INSPECTOR_COMMAND,
  ERR_INSPECTOR_NOT_CONNECTED,
  ERR_INSPECTOR_NOT_WORKER,
} from './errors.ts';

export type Answer = (error: Error | null, result?: unknown) => void;

export interface Message {
  id?: number;
  method?: string;
  result?: unknown;
  error?: { code: number; message: string };
}

export class Session extends EventEmitter {
  #connection: LocalSession | undefined;
  #lastId = 0;
  readonly #unanswered = new Map<number, Answer>();

  connect(): void {
    this.#open(false);
  }

  connectToMainThread(): void {
    if (isMainThread()) throw ERR_INSPECTOR_NOT_WORKER();
    this.#open(true);
  }

  disconnect(): void {
    this.#connection?.close();
    this.#connection = undefined;
    for (const answer of this.#unanswered.values()) nextTick(answer, ERR_INSPECTOR_CLOSED());
    this.#unanswered.clear();
  }

  post(method: string, first?: object | Answer | null, second?: Answer): void {
    validateString(method, 'method');
    const [params, answer] =
      typeof first === 'function' && !second ? [undefined, first as Answer] : [first || undefined, second];
    if (params) validateObject(params, 'params');
    if (answer) validateFunction(answer, 'callback');
    if (this.#connection === undefined) throw ERR_INSPECTOR_NOT_CONNECTED();
    if (method === 'Profiler.startPreciseCoverage') disableCache(); // Cached code has no counters.
    const id = ++this.#lastId;
    if (answer) this.#unanswered.set(id, answer);
    this.#connection.post(JSON.stringify({ id, method, params }));
  }

  #open(toMainThread: boolean): void {
    if (this.#connection !== undefined) throw ERR_INSPECTOR_ALREADY_CONNECTED();
    admit('Connect');
    this.#connection = new LocalSession(toMainThread);
    this.#connection.onMessage = (text) => {
      try {
        this.#receive(JSON.parse(text));
      } catch (error) {
        emitWarning(error as Error); // V8 is on the stack, and cannot take an exception.
      }
    };
  }

  #receive(message: Message): void {
    const { id, method = '', error, result } = message;
    if (id === undefined) {
      this.emit(method, message);
      this.emit('inspectorNotification', message);
      return;
    }
    const answer = this.#unanswered.get(id);
    this.#unanswered.delete(id);
    if (error) answer?.(ERR_INSPECTOR_COMMAND(error.code, error.message));
    else answer?.(null, result);
  }
}

import { load } from 'eddy:library';
import { availableParallelism, systemName } from 'native:os';
import { ERR_ILLEGAL_CONSTRUCTOR } from '../core/errors.ts';
import { process } from '../process/process.ts';

const kCreate = Symbol('create');

export class Navigator {
  #concurrency: number | undefined;
  #languages: readonly string[] | undefined;
  #platform: string | undefined;
  #userAgent: string | undefined;

  constructor(...key: unknown[]) {
    if (key[0] !== kCreate) throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  get hardwareConcurrency(): number {
    this.#concurrency ??= availableParallelism();
    return this.#concurrency;
  }

  get locks(): object {
    return load('worker/locks').locks;
  }

  get language(): string {
    return this.languages[0];
  }

  get languages(): readonly string[] {
    this.#languages ??= Object.freeze([new Intl.Collator().resolvedOptions().locale]);
    return this.#languages;
  }

  /** Packages read this to learn which API they have. */
  get userAgent(): string {
    this.#userAgent ??= `Node.js/${Number.parseInt(process.version.slice(1), 10)}`;
    return this.#userAgent;
  }

  get platform(): string {
    this.#platform ??= `${systemName().type} ${systemName().machine}`;
    return this.#platform;
  }
}

for (const key of Object.getOwnPropertyNames(Navigator.prototype)) {
  Object.defineProperty(Navigator.prototype, key, { enumerable: key !== 'constructor' });
}

export const navigator = new Navigator(kCreate);

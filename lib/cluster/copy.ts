// One process of `--cluster`, as its supervisor sees it.
import { clearTimeout, setTimeout, TIMEOUT_MAX } from '../loop/timers.ts';
import { process } from '../process/process.ts';
import { cluster } from './primary.ts';
import { SUPERVISOR_VARIABLE } from './protocol.ts';

/** A copy has started once it has listened, or else lived, for this long. */
const SETTLING_AFTER_LISTEN = 1000;
const SETTLING = 10_000;
const READINESS_LIMIT = 60_000;

const now = (): number => process.uptime() * 1000;

export class Copy {
  /** How many it has listened on. */
  ports = 0;
  /** With how it ended, or undefined after a clean exit. */
  readonly ended: Promise<string | undefined>;
  readonly #worker = cluster.fork({ [SUPERVISOR_VARIABLE]: process.pid });
  readonly #bornAt = now();
  #settlesAt = this.#bornAt + SETTLING;

  constructor() {
    this.#worker.on('listening', () => {
      this.ports++;
      this.#settlesAt = Math.min(this.#settlesAt, now() + SETTLING_AFTER_LISTEN);
    });
    this.ended = new Promise((resolve) => {
      this.#worker.on('error', (error: Error) => this.pid === undefined && resolve(error.message));
      this.#worker.on('exit', (code: number, signal: string | null) =>
        resolve(signal ?? (code ? `exit code ${code}` : undefined)),
      );
    });
  }

  get pid(): number | undefined {
    return this.#worker.process.pid;
  }

  get age(): number {
    return now() - this.#bornAt;
  }

  /** A server that somebody killed was not at fault. */
  get hadStarted(): boolean {
    return now() >= this.#settlesAt || (this.ports > 0 && this.#worker.process.signalCode === 'SIGKILL');
  }

  get diedOfRequest(): boolean {
    return this.#worker.process.signalCode === 'SIGTERM' || this.#worker.process.signalCode === 'SIGINT';
  }

  /** Waits for it to listen on as many ports as the copy that it replaces. Gives the problem, if there is one. */
  readiness(ports: number): Promise<string | undefined> {
    const { promise, resolve } = Promise.withResolvers<string | undefined>();
    const timers = [setTimeout(resolve, READINESS_LIMIT, `did not listen within ${READINESS_LIMIT / 1000} s`)];
    // A new version may have fewer ports, or none.
    const succeedAfter = (delay: number): void => void timers.push(setTimeout(() => resolve(undefined), delay));
    if (ports === 0) this.#worker.once('online', () => succeedAfter(SETTLING_AFTER_LISTEN));
    this.#worker.on('listening', () => (this.ports >= ports ? resolve(undefined) : succeedAfter(SETTLING)));
    this.ended.then((ending) => resolve(`ended (${ending ?? 'exit code 0'})`));
    return promise.finally(() => timers.forEach(clearTimeout));
  }

  /** Asks it to drain, and kills it if it is still there after `patience`. */
  stop(patience: number): void {
    this.#worker.kill('SIGTERM');
    const timer = setTimeout(() => this.#worker.kill('SIGKILL'), Math.min(patience, TIMEOUT_MAX));
    this.ended.then(() => clearTimeout(timer));
  }
}

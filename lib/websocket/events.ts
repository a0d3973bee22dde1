import { webInterface } from '../core/properties.ts';
import { Event, type EventInit } from '../events/event.ts';
import { requireArguments } from '../fetch/idl.ts';

interface CloseEventInit extends EventInit {
  wasClean?: boolean;
  code?: number;
  reason?: string;
}

interface ErrorEventInit extends EventInit {
  message?: string;
  filename?: string;
  lineno?: number;
  colno?: number;
  error?: unknown;
}

export class CloseEvent extends Event {
  readonly #wasClean: boolean;
  readonly #code: number;
  readonly #reason: string;

  constructor(type: string, init: CloseEventInit | null = null) {
    requireArguments(arguments.length, 1, 'CloseEvent constructor');
    super(type, init);
    this.#wasClean = Boolean(init?.wasClean);
    this.#code = Number(init?.code) & 0xffff;
    this.#reason = `${init?.reason ?? ''}`.toWellFormed();
  }

  get wasClean(): boolean {
    return this.#wasClean;
  }

  get code(): number {
    return this.#code;
  }

  get reason(): string {
    return this.#reason;
  }
}

export class ErrorEvent extends Event {
  readonly #details: Required<Omit<ErrorEventInit, keyof EventInit>>;

  constructor(type: string, init: ErrorEventInit | null = null) {
    requireArguments(arguments.length, 1, 'ErrorEvent constructor');
    super(type, init);
    const { message = '', filename = '', lineno = 0, colno = 0, error } = init ?? {};
    this.#details = { message: `${message}`, filename: `${filename}`, lineno: lineno >>> 0, colno: colno >>> 0, error };
  }

  get message(): string {
    return this.#details.message;
  }

  get filename(): string {
    return this.#details.filename;
  }

  get lineno(): number {
    return this.#details.lineno;
  }

  get colno(): number {
    return this.#details.colno;
  }

  get error(): unknown {
    return this.#details.error;
  }
}

webInterface(CloseEvent);
webInterface(ErrorEvent);

// The default `eval`.
import { opened } from '../console/output.ts';
import { defineError } from '../core/errors.ts';
import vm from '../node/vm.ts';
import { process } from '../process/process.ts';
import type { WritableState } from '../stream/writable-state.ts';
import { MAIN_LOADER } from '../vm/importers.ts';
import type { REPLServer } from './server.ts';
import { declaredNames, isUnfinished, withObjectInParentheses, withTopLevelAwait } from './syntax.ts';

export type Done = (error: unknown, result?: unknown) => void;
export type Evaluate = (this: REPLServer, code: string, context: object, file: string, done: Done) => void;

export const REPL_MODE_SLOPPY = Symbol('repl-sloppy');
export const REPL_MODE_STRICT = Symbol('repl-strict');

/** An `eval` fails with this to ask for another line. */
export class Recoverable extends SyntaxError {
  readonly err: unknown;

  constructor(error: unknown) {
    super();
    this.err = error;
  }
}

/** A callback cannot otherwise tell a thrown `null` from success. */
export class FalsyThrow {
  readonly value: unknown;

  constructor(value: unknown) {
    this.value = value;
  }
}

const ERR_SCRIPT_EXECUTION_INTERRUPTED = defineError(
  'ERR_SCRIPT_EXECUTION_INTERRUPTED',
  Error,
  'Script execution was interrupted by `SIGINT`',
);

export function runInRepl(server: REPLServer, script: InstanceType<typeof vm.Script>, breakOnSigint = false): unknown {
  const options = { displayErrors: false, breakOnSigint };
  return server.useGlobal ? script.runInThisContext(options) : script.runInContext(server.context, options);
}

/**
 * Ctrl+C can stop the code in the middle of a write, which would hold back every later one.
 * `sync` is set only during the call that starts a write, so here it marks one that was cut short.
 */
function abandonWrite(stream: unknown): void {
  const { isTTY, _writableState: state } = Object(stream) as { isTTY?: boolean; _writableState?: WritableState };
  if (isTTY && state?.writing && state.sync)
    Object.assign(state, { writing: false, writecb: null, writelen: 0, length: 0 });
}

export class Evaluator {
  /** The names of `let`, `const` and `class`, which no object lists. */
  readonly lexicalNames = new Set<string>();
  /** Set while an `await` is pending. Gives up on it. */
  interrupt: (() => void) | undefined;
  readonly #server: REPLServer;

  constructor(server: REPLServer) {
    this.#server = server;
  }

  #run(script: InstanceType<typeof vm.Script>): unknown {
    const server = this.#server;
    if (!server.breakEvalOnSigint) return runInRepl(server, script);
    // Only a terminal that is not raw turns Ctrl+C into a signal.
    const wasRaw = server._setRawMode(false);
    try {
      return runInRepl(server, script, true);
    } finally {
      if (wasRaw) server._setRawMode(true);
      for (const stream of [server.output, opened.stderr && process.stderr]) abandonWrite(stream);
    }
  }

  #awaitResult(pending: Promise<{ value: unknown } | undefined>, done: Done): void {
    const { promise, resolve, reject } = Promise.withResolvers<{ value: unknown } | undefined>();
    this.interrupt = () => reject(ERR_SCRIPT_EXECUTION_INTERRUPTED());
    pending.then(resolve, reject);
    const finish = (report: () => void): void => {
      this.interrupt = undefined;
      report();
    };
    promise.then(
      (box) => finish(() => done(null, box?.value)),
      (error) => finish(() => done(error || new FalsyThrow(error))),
    );
  }

  evaluate(input: string, filename: string, done: Done): void {
    if (input.trim() === '') {
      done(null);
      return;
    }
    const code = withObjectInParentheses(input);
    const awaiting = withTopLevelAwait(code);
    const prologue = this.#server.replMode === REPL_MODE_STRICT ? "'use strict'; void 0;\n" : '';
    let script: InstanceType<typeof vm.Script>;
    try {
      script = new vm.Script(prologue + (awaiting ?? code), {
        filename,
        lineOffset: prologue ? -1 : 0,
        importModuleDynamically: MAIN_LOADER,
      });
    } catch (error) {
      done(isUnfinished(input) ? new Recoverable(error) : error);
      return;
    }
    for (const name of /\b(?:let|const|class)\b/.test(code) ? declaredNames(code) : []) this.lexicalNames.add(name);
    let result: unknown;
    try {
      result = this.#run(script);
    } catch (error) {
      done(error || new FalsyThrow(error));
      return;
    }
    if (awaiting === undefined) done(null, result);
    else this.#awaitResult(result as Promise<undefined>, done);
  }
}

// The `Console` class.
import { load } from 'eddy:library';
import { defineError, ERR_INCOMPATIBLE_OPTION_PAIR } from '../core/errors.ts';
import { defineHidden } from '../core/properties.ts';
import { validateArray, validateInteger, validateObject, validateOneOf } from '../core/validate.ts';
import { type Channel, channel } from '../diagnostics/channel.ts';
import { process } from '../process/process.ts';
import { emitWarning } from '../process/warnings.ts';
import { formatList } from '../util/format.ts';
import type { InspectOptions } from '../util/inspect.ts';
import { Output, type Sink } from './output.ts';

interface ConsoleOptions {
  stdout: Sink;
  stderr?: Sink;
  ignoreErrors?: boolean;
  colorMode?: boolean | 'auto';
  inspectOptions?: InspectOptions | Map<Sink, InspectOptions>;
  groupIndentation?: number;
}

const ERR_CONSOLE_WRITABLE_STREAM = defineError(
  'ERR_CONSOLE_WRITABLE_STREAM',
  TypeError,
  (name: string) => `Console expects a writable stream instance for ${name}`,
);

const kState = Symbol('state');
const COLORED = { colors: true };

type Appearance = Pick<ConsoleOptions, 'colorMode' | 'inspectOptions' | 'groupIndentation'>;

class State {
  readonly out: Output;
  readonly err: Output;
  readonly appearance: Appearance;
  readonly counts = new Map<string, number>();
  readonly timers = new Map<string, bigint>();
  indentation = '';

  constructor(out: Output, err: Output, appearance: Appearance) {
    this.out = out;
    this.err = err;
    this.appearance = appearance;
  }

  optionsFor(output: Output): InspectOptions | undefined {
    const { colorMode = 'auto', inspectOptions } = this.appearance;
    const colors = colorMode === 'auto' ? output.wantsColor() : colorMode;
    const chosen = inspectOptions instanceof Map ? inspectOptions.get(output.stream) : inspectOptions;
    if (chosen !== undefined) return { ...chosen, colors: chosen.colors ?? colors };
    return colors ? COLORED : undefined;
  }

  format(output: Output, values: unknown[]): string {
    return values.length === 1 && typeof values[0] === 'string'
      ? values[0]
      : formatList(values, this.optionsFor(output));
  }

  writeLine(output: Output, text: string): void {
    const { indentation } = this;
    output.write(indentation === '' ? `${text}\n` : `${indentation}${text.replaceAll('\n', `\n${indentation}`)}\n`);
  }

  print(output: Output, listeners: Channel, values: unknown[]): void {
    if (listeners.hasSubscribers) listeners.publish(values);
    this.writeLine(output, this.format(output, values));
  }

  indent(steps: number): void {
    this.indentation = ' '.repeat(
      Math.max(0, this.indentation.length + steps * (this.appearance.groupIndentation ?? 2)),
    );
  }
}

export function durationText(milliseconds: number): string {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(3)}s`;
  const seconds = ((milliseconds % 60_000) / 1000).toFixed(3).padStart(6, '0');
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 60) return `${minutes}:${seconds} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}:${seconds} (h:mm:ss.mmm)`;
}

function logElapsed(console: Console, method: string, label: string, extra: unknown[]): void {
  const started = console[kState].timers.get(label);
  if (started === undefined) emitWarning(`No such label '${label}' for console.${method}()`);
  else console.log('%s: %s', label, durationText(Number(process.hrtime.bigint() - started) / 1e6), ...extra);
}

const [onLog, onInfo, onDebug, onWarn, onError] = ['log', 'info', 'debug', 'warn', 'error'].map((level) =>
  channel(`console.${level}`),
);

export interface Console extends Methods {
  [kState]: State;
}
type Methods = typeof methods;

const methods = {
  log(this: Console, ...values: unknown[]): void {
    this[kState].print(this[kState].out, onLog, values);
  },
  info(this: Console, ...values: unknown[]): void {
    this[kState].print(this[kState].out, onInfo, values);
  },
  debug(this: Console, ...values: unknown[]): void {
    this[kState].print(this[kState].out, onDebug, values);
  },
  warn(this: Console, ...values: unknown[]): void {
    this[kState].print(this[kState].err, onWarn, values);
  },
  error(this: Console, ...values: unknown[]): void {
    this[kState].print(this[kState].err, onError, values);
  },
  dir(this: Console, value: unknown, options?: InspectOptions): void {
    const state = this[kState];
    const settings = { customInspect: false, ...state.optionsFor(state.out), ...options };
    state.writeLine(state.out, load('util/inspect').inspect(value, settings));
  },
  time(this: Console, label: unknown = 'default'): void {
    const name = `${label}`;
    if (this[kState].timers.has(name)) emitWarning(`Label '${name}' already exists for console.time()`);
    else this[kState].timers.set(name, process.hrtime.bigint());
  },
  timeEnd(this: Console, label: unknown = 'default'): void {
    logElapsed(this, 'timeEnd', `${label}`, []);
    this[kState].timers.delete(`${label}`);
  },
  timeLog(this: Console, label: unknown = 'default', ...values: unknown[]): void {
    logElapsed(this, 'timeLog', `${label}`, values);
  },
  trace(this: Console, ...values: unknown[]): void {
    const trace = { name: 'Trace', message: this[kState].format(this[kState].err, values), stack: '' };
    Error.captureStackTrace(trace, methods.trace);
    this.error(trace.stack);
  },
  assert(this: Console, condition?: unknown, ...values: unknown[]): void {
    if (condition) return;
    if (typeof values[0] === 'string') this.warn(`Assertion failed: ${values[0]}`, ...values.slice(1));
    else this.warn('Assertion failed', ...values);
  },
  clear(this: Console): void {
    const { stream } = this[kState].out;
    if (!stream.isTTY || process.env.TERM === 'dumb') return;
    stream.write('\x1b[1;1H');
    stream.write('\x1b[0J');
  },
  count(this: Console, label: unknown = 'default'): void {
    const name = `${label}`;
    const count = (this[kState].counts.get(name) ?? 0) + 1;
    this[kState].counts.set(name, count);
    this.log(`${name}: ${count}`);
  },
  countReset(this: Console, label: unknown = 'default'): void {
    if (!this[kState].counts.delete(`${label}`)) emitWarning(`Count for '${label}' does not exist`);
  },
  group(this: Console, ...heading: unknown[]): void {
    if (heading.length > 0) this.log(...heading);
    this[kState].indent(1);
  },
  groupEnd(this: Console): void {
    this[kState].indent(-1);
  },
  table(this: Console, data: unknown, properties?: string[]): void {
    if (properties !== undefined) validateArray(properties, 'properties');
    const isTabular = typeof data === 'object' && data !== null;
    const state = this[kState];
    this.log(isTabular ? load('console/table').tableText(data, properties, state.optionsFor(state.out)) : data);
  },
  dirxml(this: Console, ...values: unknown[]): void {
    methods.log.apply(this, values);
  },
  groupCollapsed(this: Console, ...heading: unknown[]): void {
    methods.group.apply(this, heading);
  },
};

/** Gives `target` its state, and methods that work when detached from it. */
export function initConsole(target: object, out: Output, err: Output, appearance: Appearance = {}): Console {
  const state = new State(out, err, appearance);
  for (const [name, method] of Object.entries(methods)) {
    const chosen: (...args: never[]) => void = Reflect.get(target, name) ?? method;
    Reflect.set(target, name, Object.defineProperty(chosen.bind(target), 'name', { value: name }));
  }
  for (const [name, output] of Object.entries({ _stdout: out, _stderr: err })) {
    const set = (stream: Sink) => Reflect.set(output, 'stream', stream);
    Object.defineProperty(target, name, { get: () => output.stream, set, configurable: true });
  }
  defineHidden(target, { _times: state.timers, [kState]: state });
  return Object.defineProperty(target, Symbol.toStringTag, { value: 'console', configurable: true }) as Console;
}

function validateAppearance({ colorMode, inspectOptions, groupIndentation }: Appearance): void {
  if (colorMode !== undefined) validateOneOf(colorMode, 'colorMode', ['auto', true, false]);
  if (groupIndentation !== undefined) validateInteger(groupIndentation, 'groupIndentation', 0, 1000);
  if (inspectOptions === undefined) return;
  validateObject(inspectOptions, 'options.inspectOptions');
  const all = inspectOptions instanceof Map ? [...inspectOptions.values()] : [inspectOptions];
  if (colorMode !== undefined && all.some((options) => options.colors !== undefined)) {
    throw ERR_INCOMPATIBLE_OPTION_PAIR('options.inspectOptions.color', 'colorMode');
  }
}

export function Console(this: unknown, first?: Sink | ConsoleOptions, second?: Sink, third?: boolean): unknown {
  if (!new.target) return Reflect.construct(Console, [first, second, third]);
  const isPositional = !first || typeof (first as Sink).write === 'function';
  const options = (isPositional ? { stdout: first, stderr: second, ignoreErrors: third } : first) as ConsoleOptions;
  const { stdout, stderr = stdout, ignoreErrors = true, colorMode, inspectOptions, groupIndentation } = options;
  if (typeof stdout?.write !== 'function') throw ERR_CONSOLE_WRITABLE_STREAM('stdout');
  if (typeof stderr?.write !== 'function') throw ERR_CONSOLE_WRITABLE_STREAM('stderr');
  const appearance = { colorMode, inspectOptions, groupIndentation };
  validateAppearance(appearance);
  const [out, err] = [stdout, stderr].map((stream) => new Output(stream, ignoreErrors !== false));
  return initConsole(this as object, out, err, appearance);
}

Object.assign(Console.prototype, methods);
// The global console is a namespace object, with no link to this prototype.
Object.defineProperty(Console, Symbol.hasInstance, { value: (value: unknown) => kState in Object(value) });

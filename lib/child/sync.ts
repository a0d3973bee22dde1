// The forms that wait for the child. They need no streams and no event loop.
import { spawnAndWait } from 'native:child';
import { Buffer } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { process } from '../process/process.ts';
import {
  type CaptureOptions,
  DEFAULT_MAX_BUFFER,
  shellOptions,
  sortArguments,
  toCommand,
  toRequest,
  validateLimits,
} from './command.ts';
import { spawnError } from './errors.ts';
import { killSignalNumber, signalName } from './signals.ts';
import { planStdio } from './stdio.ts';

type Output = string | Buffer | null | undefined;

interface SyncOptions extends CaptureOptions {
  input?: string | ArrayBufferView;
}

interface SyncResult {
  error?: Error;
  status: number | null;
  signal: string | null;
  output: Output[] | null;
  pid: number;
  stdout: Output;
  stderr: Output;
}

function inputBytes(input: unknown, encoding: string | undefined): ArrayBufferView {
  if (!input || typeof input === 'string') return Buffer.from((input || '') as string, encoding);
  if (ArrayBuffer.isView(input)) return input;
  throw ERR_INVALID_ARG_TYPE('options.stdio[0]', ['Buffer', 'TypedArray', 'DataView', 'string'], input);
}

export function spawnSync(file: string, args?: unknown, options?: unknown): SyncResult {
  const command = toCommand<SyncOptions>(file, args, options);
  const { timeout, maxBuffer = DEFAULT_MAX_BUFFER, killSignal } = command;
  validateLimits(command);
  const signal = killSignalNumber(killSignal);
  const encoding = command.encoding && command.encoding !== 'buffer' ? command.encoding : undefined;
  const request = toRequest(command, planStdio(command.stdio, true).sources);
  const ended = spawnAndWait(request, inputBytes(command.input, encoding), timeout ?? 0, maxBuffer ?? 0, signal);
  const toOutput = (bytes?: ArrayBuffer): Output => {
    if (bytes === undefined) return null;
    return encoding ? Buffer.from(bytes).toString(encoding) : Buffer.from(bytes);
  };
  const output = ended.pid === 0 ? null : ended.output.map(toOutput);
  return {
    ...(ended.status < 0 && { error: spawnError(ended.status, 'spawnSync', command.file, command.args) }),
    status: ended.pid === 0 || ended.signal !== 0 ? null : ended.code,
    signal: signalName(ended.signal),
    output,
    pid: ended.pid,
    stdout: output?.[1],
    stderr: output?.[2],
  };
}

function outputOf(file: string, args: unknown[], options: SyncOptions): Output {
  const result = spawnSync(file, args, options);
  const { error, status, stdout, stderr } = result;
  if (!options.stdio && stderr?.length) process.stderr.write(stderr);
  if (!error && status === 0) return stdout;
  const words = [options.argv0 || file, ...args].join(' ');
  throw Object.assign(error ?? new Error(`Command failed: ${words}${stderr?.length ? `\n${stderr}` : ''}`), result);
}

export function execFileSync(file: string, ...rest: unknown[]): Output {
  const [args, options] = sortArguments<SyncOptions, never>(rest);
  return outputOf(file, args, options);
}

export function execSync(command: string, options?: SyncOptions): Output {
  return outputOf(command, [], shellOptions(command, options));
}

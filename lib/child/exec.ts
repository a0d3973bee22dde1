// `exec` and `execFile`: run a program and hand over all its output at once.
import { errorName } from 'native:system';
import { Buffer } from '../buffer/buffer.ts';
import { isEncoding } from '../buffer/encodings.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import type { Socket } from '../net/socket.ts';
import { type ChildProcess, spawn } from './child-process.ts';
import { type CaptureOptions, DEFAULT_MAX_BUFFER, ownOptions, sortArguments, validateLimits } from './command.ts';
import { ERR_CHILD_PROCESS_STDIO_MAXBUFFER } from './errors.ts';

type Output = string | Buffer;
export type Callback = (error: Error | null, stdout: Output, stderr: Output) => void;

/** Keeps what `stream` gives, up to `limit` bytes. Returns a function that joins it. */
function capture(stream: Socket | null | undefined, encoding: string | undefined, limit: number, onFull: () => void) {
  const chunks: Output[] = [];
  let room = limit;
  if (encoding) stream?.setEncoding(encoding);
  stream?.on('data', (chunk: Output) => {
    const size = typeof chunk === 'string' ? Buffer.byteLength(chunk, stream.readableEncoding ?? 'utf8') : chunk.length;
    chunks.push(size > room ? (chunk.slice(0, Math.max(room, 0)) as Output) : chunk);
    room -= size;
    if (room < 0) onFull();
  });
  return (): Output => (encoding || stream?.readableEncoding ? chunks.join('') : Buffer.concat(chunks as Buffer[]));
}

function run(file: string, args: unknown[], given: CaptureOptions, callback: Callback | undefined): ChildProcess {
  const options = ownOptions(given);
  const { timeout, maxBuffer = DEFAULT_MAX_BUFFER, killSignal } = options;
  const name = 'encoding' in options ? options.encoding : 'utf8';
  validateLimits(options);
  const child = spawn(file, args, Object.assign(options, { stdio: undefined, timeout: undefined }));
  let failure: Error | undefined;
  let isDone = false;

  const stop = (reason?: Error): void => {
    failure ??= reason;
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const kill = (reason?: Error): void => {
    stop(reason);
    child.kill(killSignal ?? undefined);
  };
  let hasTimedOut = false;
  const timeOut = (): void => {
    hasTimedOut = true;
    kill();
  };
  const timer = timeout ? setTimeout(timeOut, timeout) : undefined;
  const encoding = name && isEncoding(name) ? name : undefined;
  const [stdout, stderr] = (['stdout', 'stderr'] as const).map((stream) =>
    capture(child[stream], encoding, maxBuffer ?? Infinity, () => kill(ERR_CHILD_PROCESS_STDIO_MAXBUFFER(stream))),
  );

  const finish = (code?: number | null, signal?: string | null): void => {
    if (isDone) return;
    isDone = true;
    clearTimeout(timer);
    if (!callback) return;
    const outputs = [stdout(), stderr()] as const;
    if (!failure && code === 0) {
      callback(null, ...outputs);
      return;
    }
    const cmd = [file, ...args].join(' ');
    failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${outputs[1]}`), {
      code: code && code < 0 ? errorName(code) : code,
      killed: child.killed || hasTimedOut,
      signal,
    });
    callback(Object.assign(failure, { cmd }), ...outputs);
  };
  return child.on('close', finish).on('error', (error: Error) => {
    stop(error);
    finish();
  });
}

export function execFile(file: string, rest: unknown[]): ChildProcess {
  return run(file, ...sortArguments<CaptureOptions, Callback>(rest));
}

import { load } from 'eddy:library';
import { process } from '../process/process.ts';
import type { Readable } from '../stream/readable.ts';
import type { Writable } from '../stream/writable.ts';
import type { WriteStream } from '../tty/streams.ts';

type Terminal = Pick<WriteStream, 'isTTY' | 'columns' | 'rows' | 'getColorDepth' | 'hasColors'>;
export type StandardOutput = Writable & Partial<Terminal> & { fd: number };
export type StandardInput = Readable & { fd: number; isTTY?: boolean };

declare module '../process/process.ts' {
  interface Process {
    readonly stdin: StandardInput;
    readonly stdout: StandardOutput;
    readonly stderr: StandardOutput;
    openStdin(): StandardInput;
  }
}

function defineStream(name: string, open: () => object): void {
  let stream: object | undefined;
  Object.defineProperty(process, name, { get: () => (stream ??= open()), enumerable: true, configurable: true });
}

defineStream('stdin', () => load('stdio/input').openInput());
defineStream('stdout', () => load('stdio/output').openOutput(1));
defineStream('stderr', () => load('stdio/output').openOutput(2));
process.openStdin = () => process.stdin.resume();

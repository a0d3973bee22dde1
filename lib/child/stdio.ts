// Reads the `stdio` option.
import { load } from 'eddy:library';
import { kIgnore, kPipe } from 'native:child';
import { DescriptorStream } from 'native:descriptor_stream';
import { isOpen } from 'native:stream_writes';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { ERR_INVALID_SYNC_FORK_INPUT, ERR_IPC_ONE_PIPE, ERR_IPC_SYNC_FORK } from './errors.ts';

export interface StdioPlan {
  /** For each of the child's descriptors: one of ours, kIgnore or kPipe. */
  sources: number[];
  /** Where the IPC channel is, or -1. */
  channelAt: number;
  /** Streams of ours whose sockets the child will use. */
  lent: object[];
}

const WHOLE = new Set<unknown>(['ignore', 'inherit', 'overlapped', 'pipe']);

export function stdioList(stdio: unknown): unknown[] {
  if (Array.isArray(stdio)) return stdio;
  if (!WHOLE.has(stdio)) throw ERR_INVALID_ARG_VALUE('stdio', stdio);
  return [stdio, stdio, stdio];
}

function sourceOf(entry: unknown, index: number, plan: StdioPlan, isSync: boolean): number {
  switch (entry ?? (index < 3 ? 'pipe' : 'ignore')) {
    case 'ignore':
      return kIgnore;
    case 'pipe':
    case 'overlapped':
      return kPipe;
    case 'inherit':
      return index;
    case 'ipc':
      if (isSync) throw ERR_IPC_SYNC_FORK();
      if (plan.channelAt >= 0) throw ERR_IPC_ONE_PIPE();
      plan.channelAt = index;
      return kPipe;
  }
  if (typeof entry === 'number') return entry < 0 ? kPipe : entry;
  const { fd, handle, _handle } = entry as Record<string, unknown>;
  if (typeof fd === 'number' && fd >= 0) return fd;
  const native = [entry, handle, _handle].find((candidate) => candidate instanceof DescriptorStream);
  if (native && isOpen(native) && native.descriptor() >= 0) {
    plan.lent.push(entry as object);
    return native.descriptor();
  }
  if (typeof entry !== 'string' && !ArrayBuffer.isView(entry)) throw ERR_INVALID_ARG_VALUE('stdio', entry);
  throw ERR_INVALID_SYNC_FORK_INPUT(load('util/inspect').inspect(entry));
}

export function planStdio(stdio: unknown, isSync: boolean): StdioPlan {
  const list = stdioList(stdio || 'pipe');
  const plan: StdioPlan = { sources: [], channelAt: -1, lent: [] };
  for (let i = 0; i < Math.max(list.length, 3); i++) plan.sources.push(sourceOf(list[i], i, plan, isSync));
  return plan;
}

// What a worker and its parent say to each other, apart from the program's own messages.
import type { Port } from 'native:port';
import type { Thread } from 'native:worker';
import type { Failure } from './failure.ts';

export type ResourceLimits = ReturnType<Thread['limits']>;
export type Descriptor = 0 | 1 | 2;
export type Chunk = { chunk: string | Uint8Array; encoding: string };

/** The first message that a worker reads. */
export interface Briefing {
  type: 'briefing';
  /** An `internal` entry names a file of lib/, whose `run(workerData)` takes the program's place. */
  entry: { kind: 'file' | 'url' | 'eval' | 'internal'; text: string };
  name: string;
  parentPort: Port;
  workerData: unknown;
  environmentData: Map<unknown, unknown>;
  resourceLimits: ResourceLimits;
  /** By descriptor: whether the stream leads to the parent. */
  captured: boolean[];
  hadChannel: boolean;
}

export type StreamSignal =
  | { type: 'data'; fd: Descriptor; chunks: Chunk[]; wantsReceipt: boolean }
  | { type: 'end'; fd: Descriptor }
  | { type: 'receipt'; fd: Descriptor };

export type Letter = { type: 'letter'; source: number; value: unknown; reply: Port };

export type ToWorker = Briefing | StreamSignal | Letter;

export type ToParent =
  | StreamSignal
  | { type: 'online' }
  | { type: 'failure'; failure: Failure }
  | { type: 'answer'; id: number; value?: unknown; failure?: Failure };

/** Where `postMessageToThread` finds a thread. No BroadcastChannel can have this name. */
export const addressOf = (threadId: number): string => `thread ${threadId}`;

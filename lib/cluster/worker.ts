// cluster.Worker. The primary and the worker's own process each add `disconnect`, `destroy` and `kill`.
import type { Peer } from '../child/ipc.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { EventEmitter } from '../events/emitter.ts';

export interface WorkerProcess extends Peer {
  pid?: number;
  exitCode?: number | null;
  signalCode?: string | null;
  kill(signal?: string | number): unknown;
}

interface Options {
  id?: number;
  state?: string;
  process?: WorkerProcess;
}

export type Worker = InstanceType<typeof Worker>;
export const Worker = legacyConstructor(
  class Worker extends EventEmitter {
    declare id: number;
    declare state: string;
    declare process: WorkerProcess;
    declare exitedAfterDisconnect: boolean | undefined;
    declare disconnect: () => this;
    declare destroy: (signal?: string | number) => void;

    static override construct(self: Worker, options?: Options): void {
      EventEmitter.call(self);
      self.exitedAfterDisconnect = undefined;
      self.state = options?.state || 'none';
      self.id = (options?.id ?? 0) | 0;
      if (!options?.process) return;
      self.process = options.process;
      for (const name of ['error', 'message']) self.process.on(name, (...args: unknown[]) => self.emit(name, ...args));
    }

    kill(signal?: string | number): void {
      this.destroy(signal);
    }

    send(...args: Parameters<Peer['send']>): boolean {
      return this.process.send(...args);
    }

    isDead(): boolean {
      return this.process.exitCode != null || this.process.signalCode != null;
    }

    isConnected(): boolean {
      return this.process.connected;
    }
  },
);

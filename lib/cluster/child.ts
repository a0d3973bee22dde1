// node:cluster in a worker's process. Loading this joins the cluster.
import { dieWithParent } from 'native:cluster';
import type { StreamSocket } from 'native:stream_socket';
import { EventEmitter } from '../events/emitter.ts';
import { process } from '../process/process.ts';
import { borrowSockets, onConnection, onOpened, returnAll } from './borrowing.ts';
import { hear, SUPERVISOR_VARIABLE, type ToWorker, tell } from './protocol.ts';
import { Worker, type WorkerProcess } from './worker.ts';

const { NODE_UNIQUE_ID: id, [SUPERVISOR_VARIABLE]: supervisor } = process.env;
delete process.env.NODE_UNIQUE_ID;
delete process.env[SUPERVISOR_VARIABLE];

const worker = new Worker({ id: Number(id), process: process as unknown as WorkerProcess, state: 'online' });

function leave(): void {
  worker.exitedAfterDisconnect = true;
  returnAll(() => {
    tell(process, { act: 'leaving' });
    if (process.connected) process.disconnect?.();
  });
}

const isLeaving = (): boolean => worker.state === 'disconnecting' || worker.state === 'destroying';

Worker.prototype.disconnect = function (this: Worker) {
  if (isLeaving()) return this;
  this.state = 'disconnecting';
  leave();
  return this;
};

Worker.prototype.destroy = function (this: Worker) {
  if (this.state === 'destroying') return;
  this.exitedAfterDisconnect = true;
  if (!process.connected) process.exit(0);
  this.state = 'destroying';
  tell(process, { act: 'leaving' });
  process.once('disconnect', () => process.exit(0)).disconnect?.();
};

process.once('disconnect', () => {
  worker.emit('disconnect');
  if (!worker.exitedAfterDisconnect) process.exit(0); // The primary has gone.
});

hear<ToWorker>(process, (message, handle) => {
  const socket = handle as StreamSocket | undefined;
  if (message.act === 'connection') onConnection(message.id, socket);
  else if (message.act === 'opened') onOpened(message, socket, () => Object.assign(worker, { state: 'listening' }));
  else if (message.act === 'disconnect') leave();
});

if (supervisor !== undefined) {
  dieWithParent(Number(supervisor));
  // An unchanged program ends when it has nothing to do, despite our listeners for 'message' and 'disconnect'.
  process.channel?.unrefCounted();
  process.channel?.unrefCounted();
}

borrowSockets();
tell(process, { act: 'online' });

export const cluster = Object.assign(new EventEmitter(), {
  isWorker: true,
  isMaster: false,
  isPrimary: false,
  worker,
  Worker,
});

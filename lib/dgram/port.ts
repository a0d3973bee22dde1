import { load } from 'eddy:library';
import { Datagrams, kIpv6Only, kReuseAddress, kReusePort } from 'native:datagrams';
import { ipVersion } from 'native:ip';
import { bufferOver } from '../buffer/memory.ts';
import { Queue } from '../core/queue.ts';
import { validatePort } from '../core/validate.ts';
import type { AbortSignal } from '../events/abort.ts';
import type { EventEmitter } from '../events/emitter.ts';
import { addressError, callError, checked, detailedError, EAGAIN } from '../io/errors.ts';
import { asRequest } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import { isBlocked } from '../net/address.ts';
import type { BlockList } from '../net/block-list.ts';
import { ERR_IP_BLOCKED } from '../net/errors.ts';
import { bindHandle, sharing, type Where } from './binding.ts';
import { ERR_SOCKET_ALREADY_BOUND, ERR_SOCKET_BAD_BUFFER_SIZE, ERR_SOCKET_DGRAM_NOT_RUNNING } from './errors.ts';
import type { Payload } from './payload.ts';

export type Sent = (error: Error | null, bytes?: number) => void;
export type Found = (error: Error | null, ip: string) => void;
type Lookup = (host: string, family: number, callback: Found) => void;
type Progress = 'no' | 'underway' | 'yes';

export interface SocketOptions {
  type: string;
  reuseAddr?: boolean;
  reusePort?: boolean;
  ipv6Only?: boolean;
  recvBufferSize?: number;
  sendBufferSize?: number;
  lookup?: Lookup;
  signal?: AbortSignal;
  receiveBlockList?: BlockList;
  sendBlockList?: BlockList;
}

export interface BindOptions {
  port?: number | string;
  address?: string;
  exclusive?: boolean;
  fd?: number;
}

/** The working part of a socket, behind the public class's checks of arguments. */
export class Port {
  handle: Datagrams | null = null;
  bound: Progress = 'no';
  connected: Progress = 'no';
  readonly family: number;
  readonly loopback: string;
  readonly wildcard: string;
  /** One entry for each datagram that the system has yet to take. */
  readonly unsent = new Queue<(result: number) => void>();
  readonly #socket: EventEmitter;
  readonly #options: SocketOptions;
  #afterBind: ((error?: Error) => void)[] = [];
  #isClosing = false;

  constructor(socket: EventEmitter, options: SocketOptions) {
    this.#socket = socket;
    this.#options = options;
    [this.family, this.loopback, this.wildcard] =
      options.type === 'udp4' ? [4, '127.0.0.1', '0.0.0.0'] : [6, '::1', '::'];
    this.adopt(new Datagrams());
  }

  get open(): Datagrams {
    if (this.handle === null) throw ERR_SOCKET_DGRAM_NOT_RUNNING();
    return this.handle;
  }

  adopt(handle: Datagrams): void {
    const socket = this.#socket;
    const { receiveBlockList } = this.#options;
    if (this.handle?.hasRef() === false) handle.unref();
    this.handle?.close();
    this.handle = handle;
    handle.onMessage = (memory, offset, size, address, port) => {
      if (receiveBlockList && isBlocked(receiveBlockList, address)) return;
      const family = address.includes(':') ? 'IPv6' : 'IPv4';
      socket.emit('message', bufferOver(memory, offset, size), { address, family, port, size });
    };
    handle.onError = (status) => void socket.emit('error', callError(status, 'recvmsg'));
    handle.onSent = (result) => this.unsent.shift()(result);
  }

  where(address: string, port: number, fd?: number): Where {
    const { type, ipv6Only, reuseAddr, reusePort } = this.#options;
    const flags = (ipv6Only ? kIpv6Only : 0) | (reuseAddr ? kReuseAddress : 0) | (reusePort ? kReusePort : 0);
    return { type, address, port, flags, fd };
  }

  /** `use` is not called once the socket has been closed. */
  find(host: string, use: Found): void {
    const lookup = this.#options.lookup ?? (load('node/dns').default.lookup as Lookup);
    lookup(host, this.family, (error, ip) => this.handle && use(error, ip));
  }

  requireUnbound(): void {
    if (this.open && this.bound !== 'no') throw ERR_SOCKET_ALREADY_BOUND();
  }

  bind({ port = 0, address, exclusive, fd }: BindOptions, callback?: () => void): void {
    const isShared = sharing.request !== undefined && !exclusive && !this.#options.reusePort;
    const hasDescriptor = Number.isInteger(fd) && (fd as number) > 0;
    const portNumber = hasDescriptor || !port ? 0 : validatePort(port);
    if (hasDescriptor && !isShared) checked(bindHandle(this.open, this.where('', 0, fd)), 'open');
    this.bound = 'underway';
    if (callback) this.#socket.once('listening', callback);
    const fail = (error: Error): void => {
      this.bound = 'no';
      if (callback) this.#socket.off('listening', callback);
      for (const task of this.#afterBind.splice(0)) nextTick(task, error);
      this.#socket.emit('error', error);
    };
    const onFound: Found = (error, ip) => {
      const failure = error ?? (isShared ? undefined : failureOf(() => this.bindNow(ip, portNumber)));
      if (failure) fail(failure);
      else if (isShared) this.#share(this.where(ip, portNumber), fail);
      else this.announce();
    };
    if (!hasDescriptor) this.find(address || this.wildcard, onFound);
    else if (isShared) this.#share(this.where('', 0, fd), fail);
    else this.announce();
  }

  #share(where: Where, fail: (error: Error) => void): void {
    sharing.request?.(this.#socket, where, (result) => {
      if (typeof result === 'number') {
        if (this.handle) fail(addressError(result, 'bind', where.address, where.port));
      } else if (this.handle === null) {
        result.close();
      } else {
        this.adopt(result);
        this.announce();
      }
    });
  }

  bindNow(ip: string, port: number): void {
    const status = bindHandle(this.open, this.where(ip, port));
    if (status < 0) throw addressError(status, 'bind', ip, port);
  }

  startReceiving(): void {
    const { recvBufferSize, sendBufferSize } = this.#options;
    this.open.startReceiving();
    this.bound = 'yes';
    if (recvBufferSize) this.bufferSize('recv', recvBufferSize);
    if (sendBufferSize) this.bufferSize('send', sendBufferSize);
  }

  announce(): void {
    this.startReceiving();
    const waiting = this.#afterBind.splice(0);
    const handle = this.handle;
    // What was asked before the bind goes first, even if a listener closes the socket.
    for (const task of waiting) if (this.handle === handle) task();
    if (this.handle) this.#socket.emit('listening');
  }

  /** Binds to a free port if the program has not asked for one. */
  onceBound(task: (error?: Error) => void): void {
    if (this.bound === 'yes') task();
    else this.#afterBind.push(task);
    if (this.bound === 'no') this.bind({ exclusive: true });
  }

  connectNow(ip: string, address: string, port: number): void {
    if (isBlocked(this.#options.sendBlockList, ip)) throw ERR_IP_BLOCKED(ip);
    const status = this.open.connect(ip, port);
    if (status < 0) throw addressError(status, 'connect', address, port);
    this.connected = 'yes';
    nextTick(() => this.#socket.emit('connect'));
  }

  /** With no address, to the connected peer. */
  send(payload: Payload, address: string, port: number, callback: Sent | undefined): void {
    if (this.bound !== 'yes') {
      this.onceBound((error) =>
        error ? callback?.(error) : this.send(payload, address, port, this.#isClosing ? undefined : callback),
      );
    } else if (address === '' || (this.#options.lookup === undefined && ipVersion(address) !== 0)) {
      this.#transmit(payload, address, address, port, callback);
    } else {
      this.#findAndSend(payload, address, port, callback);
    }
  }

  #findAndSend(payload: Payload, address: string, port: number, callback: Sent | undefined): void {
    this.find(address, (error, ip) => {
      if (!error) this.#transmit(payload, ip, address, port, callback);
      else nextTick(() => (callback ? callback(error) : this.#socket.emit('error', error)));
    });
  }

  #transmit(payload: Payload, ip: string, address: string, port: number, callback: Sent | undefined): void {
    let result: number;
    try {
      if (ip !== '' && isBlocked(this.#options.sendBlockList, ip)) throw ERR_IP_BLOCKED(ip);
      result = this.open.send(payload, ip, port);
    } catch (refusal) {
      if (callback) nextTick(callback, refusal as Error);
      else if (Reflect.get(refusal as Error, 'code') !== 'ERR_IP_BLOCKED')
        nextTick(() => this.#socket.emit('error', refusal));
      return;
    }
    if (result === EAGAIN)
      this.unsent.push(asRequest('UDPSENDWRAP', this.open, reportSent.bind(undefined, callback, address, port)));
    else if (callback) nextTick(reportSent, callback, address, port, result);
  }

  bufferSize(side: 'recv' | 'send', size: number): number {
    if (size >>> 0 !== size) throw ERR_SOCKET_BAD_BUFFER_SIZE();
    const result = this.open.bufferSize(side === 'recv', size);
    if (result >= 0) return result;
    throw detailedError('ERR_SOCKET_BUFFER_SIZE', 'Could not get or set buffer size', result, `uv_${side}_buffer_size`);
  }

  close(): void {
    const handle = this.open;
    if (this.#afterBind.length > 0) {
      this.#isClosing = true;
      this.#afterBind.push(() => this.handle && this.close());
      return;
    }
    this.handle = null;
    handle.close();
    nextTick(() => this.#socket.emit('close'));
  }
}

function reportSent(callback: Sent | undefined, address: string, port: number, result: number): void {
  if (result >= 0) callback?.(null, result);
  else callback?.(addressError(result, 'send', address || undefined, port));
}

export function failureOf(action: () => void): Error | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    return error as Error;
  }
}

import { Datagrams } from 'native:datagrams';
import { ipVersion } from 'native:ip';
import { ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import {
  validateAbortSignal,
  validateFunction,
  validateNumber,
  validateObject,
  validatePort,
  validateString,
  validateUint32,
} from '../core/validate.ts';
import { channel } from '../diagnostics/channel.ts';
import { onAbort } from '../events/abort.ts';
import { EventEmitter } from '../events/emitter.ts';
import { checked, EINVAL } from '../io/errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { type AddressInfo, validateBlockList } from '../net/address.ts';
import { ERR_SOCKET_BAD_TYPE, ERR_SOCKET_DGRAM_IS_CONNECTED, ERR_SOCKET_DGRAM_NOT_CONNECTED } from './errors.ts';
import { partOfPayload, wholePayload } from './payload.ts';
import { type BindOptions, type Found, failureOf, Port, type Sent, type SocketOptions } from './port.ts';

const createdSockets = channel('udp.socket');
const kPort = Symbol('port');

function checkOptions({
  type,
  lookup,
  recvBufferSize,
  sendBufferSize,
  receiveBlockList,
  sendBlockList,
  signal,
}: SocketOptions): void {
  if (type !== 'udp4' && type !== 'udp6') throw ERR_SOCKET_BAD_TYPE();
  if (lookup !== undefined) validateFunction(lookup, 'lookup');
  if (recvBufferSize) validateUint32(recvBufferSize, 'options.recvBufferSize');
  if (sendBufferSize) validateUint32(sendBufferSize, 'options.sendBufferSize');
  if (receiveBlockList) validateBlockList(receiveBlockList, 'options.receiveBlockList');
  if (sendBlockList) validateBlockList(sendBlockList, 'options.sendBlockList');
  validateAbortSignal(signal, 'options.signal');
}

function validateNumericAddress(address: unknown, name: string, method: string): void {
  validateString(address, name);
  if (ipVersion(address) !== 0) return;
  throw ERR_INVALID_ARG_VALUE(name, address, `must be a numeric IP address; ${method} does not perform DNS resolution`);
}

const isFunction = (value: unknown): value is Sent => typeof value === 'function';

function changeMembership(socket: Socket, method: string, group: string, through?: string, source?: string): void {
  const handle = socket[kPort].open;
  if (!group) throw ERR_MISSING_ARGS('multicastAddress');
  checked(
    handle.setMembership(method.startsWith('add'), `${group}`, through == null ? undefined : `${through}`, source),
    method,
  );
}

function changeSourceMembership(socket: Socket, method: string, source: string, group: string, through?: string): void {
  validateString(source, 'sourceAddress');
  validateString(group, 'groupAddress');
  changeMembership(socket, method, group, through, source);
}

function setHops(socket: Socket, method: 'setTTL' | 'setMulticastTTL', ttl: number): number {
  validateNumber(ttl, 'ttl');
  checked(ttl === (ttl | 0) ? socket[kPort].open[method](ttl) : EINVAL, method);
  return ttl;
}

export type Socket = InstanceType<typeof Socket>;
export const Socket = legacyConstructor(
  class Socket extends EventEmitter {
    declare type: string;
    declare [kPort]: Port;

    static override construct(
      self: Socket,
      given: string | SocketOptions,
      listener?: (...args: never[]) => void,
    ): void {
      EventEmitter.call(self);
      const options = typeof given === 'object' && given !== null ? { ...given, type: given.type } : { type: given };
      checkOptions(options);
      self.type = options.type;
      self[kPort] = new Port(self, options);
      if (typeof listener === 'function') self.on('message', listener);
      const { signal } = options as SocketOptions;
      const close = (): void => void (self[kPort].handle && self.close());
      if (signal?.aborted) close();
      else if (signal) self.once('close', onAbort(signal, close));
      if (createdSockets.hasSubscribers) createdSockets.publish({ socket: self });
    }

    get _handle(): Datagrams | null {
      return this[kPort].handle;
    }

    bind(...args: unknown[]): this {
      const port = this[kPort];
      port.requireUnbound();
      const callback = typeof args.at(-1) === 'function' ? (args.pop() as () => void) : undefined;
      const [first, address] = args;
      if (first instanceof Datagrams) {
        if (callback) this.once('listening', callback);
        port.adopt(first);
        port.announce();
      } else {
        port.bind(
          (typeof first === 'object' && first !== null ? first : { port: first, address }) as BindOptions,
          callback,
        );
      }
      return this;
    }

    bindSync(options: BindOptions = {}): AddressInfo {
      const port = this[kPort];
      port.requireUnbound();
      validateObject(options, 'options');
      const { address = port.wildcard } = options;
      const number = validatePort(options.port ?? 0, 'options.port');
      validateNumericAddress(address, 'options.address', 'bindSync');
      port.bindNow(address, number);
      port.startReceiving();
      nextTick(() => port.handle && this.emit('listening'));
      return this.address();
    }

    connect(remotePort: number, host?: string | (() => void), done?: (error?: Error) => void): void {
      const port = this[kPort];
      const number = validatePort(remotePort, 'Port', false);
      const [address = '', callback] = typeof host === 'function' ? ['', host as typeof done] : [host, done];
      validateString(address, 'address');
      if (port.open && port.connected !== 'no') throw ERR_SOCKET_DGRAM_IS_CONNECTED();
      port.connected = 'underway';
      if (callback) this.once('connect', callback);
      const fail = (error: Error): void => {
        port.connected = 'no';
        if (callback) this.off('connect', callback);
        nextTick(() => (callback ? callback(error) : this.emit('error', error)));
      };
      const onFound: Found = (error, ip) => {
        const failure = error ?? failureOf(() => port.connectNow(ip, address, number));
        if (failure) fail(failure);
      };
      port.onceBound((error) => (error ? fail(error) : port.find(address || port.loopback, onFound)));
    }

    connectSync(remotePort: number, address = this[kPort].loopback): void {
      const port = this[kPort];
      const number = validatePort(remotePort, 'Port', false);
      if (port.open && port.connected !== 'no') throw ERR_SOCKET_DGRAM_IS_CONNECTED();
      validateNumericAddress(address, 'address', 'connectSync');
      if (port.bound !== 'yes') this.bindSync();
      port.connectNow(address, address, number);
    }

    disconnect(): void {
      const port = this[kPort];
      if (port.connected !== 'yes') throw ERR_SOCKET_DGRAM_NOT_CONNECTED();
      checked(port.open.disconnect(), 'connect');
      port.connected = 'no';
    }

    /** `(message, [offset, length,] port, [address,] [callback])`, with no port or address once connected. */
    send(message: unknown, ...rest: unknown[]): void {
      const port = this[kPort];
      const isConnected = port.connected === 'yes';
      const hasRange = isConnected
        ? typeof rest[1] === 'number'
        : Boolean(rest[3] || (rest[2] && typeof rest[2] !== 'function'));
      const payload = hasRange
        ? partOfPayload(message, Number(rest[0]) >>> 0, Number(rest[1]) >>> 0)
        : wholePayload(message);
      const last = rest.findLast(isFunction);
      const remotePort = rest[hasRange ? 2 : 0];
      const host = rest[hasRange ? 3 : 1];
      const address = typeof host === 'function' ? '' : (host ?? '');
      if (isConnected && (address || (hasRange && remotePort && remotePort !== last)))
        throw ERR_SOCKET_DGRAM_IS_CONNECTED();
      const number = isConnected ? 0 : validatePort(remotePort, 'Port', false);
      validateString(address, 'address');
      if (port.open) port.send(payload, isConnected ? '' : address || port.loopback, number, last);
    }

    sendto(message: unknown, offset: number, length: number, port: number, address: string, callback?: Sent): void {
      for (const [name, value] of Object.entries({ offset, length, port })) validateNumber(value, name);
      validateString(address, 'address');
      this.send(message, offset, length, port, address, callback);
    }

    close(callback?: () => void): this {
      if (typeof callback === 'function') this.once('close', callback);
      this[kPort].close();
      return this;
    }

    async [Symbol.asyncDispose](): Promise<void> {
      if (this[kPort].handle) await new Promise<void>((resolve) => this.close(resolve));
    }

    address(): AddressInfo {
      const name = {};
      checked(this[kPort].open.getsockname(name), 'getsockname');
      return name;
    }

    remoteAddress(): AddressInfo {
      const { open, connected } = this[kPort];
      if (connected !== 'yes') throw ERR_SOCKET_DGRAM_NOT_CONNECTED();
      const name = {};
      checked(open.getpeername(name), 'getpeername');
      return name;
    }

    setBroadcast(flag: boolean): void {
      checked(this[kPort].open.setBroadcast(Boolean(flag)), 'setBroadcast');
    }

    setTTL(ttl: number): number {
      return setHops(this, 'setTTL', ttl);
    }

    setMulticastTTL(ttl: number): number {
      return setHops(this, 'setMulticastTTL', ttl);
    }

    setMulticastLoopback(flag: boolean): boolean {
      checked(this[kPort].open.setMulticastLoopback(Boolean(flag)), 'setMulticastLoopback');
      return flag;
    }

    setMulticastInterface(interfaceAddress: string): void {
      const handle = this[kPort].open;
      validateString(interfaceAddress, 'interfaceAddress');
      checked(handle.setMulticastInterface(interfaceAddress), 'setMulticastInterface');
    }

    addMembership(group: string, through?: string): void {
      changeMembership(this, 'addMembership', group, through);
    }

    dropMembership(group: string, through?: string): void {
      changeMembership(this, 'dropMembership', group, through);
    }

    addSourceSpecificMembership(source: string, group: string, through?: string): void {
      changeSourceMembership(this, 'addSourceSpecificMembership', source, group, through);
    }

    dropSourceSpecificMembership(source: string, group: string, through?: string): void {
      changeSourceMembership(this, 'dropSourceSpecificMembership', source, group, through);
    }

    ref(): this {
      this[kPort].handle?.ref();
      return this;
    }

    unref(): this {
      this[kPort].handle?.unref();
      return this;
    }

    setRecvBufferSize(size: number): void {
      this[kPort].bufferSize('recv', size);
    }

    setSendBufferSize(size: number): void {
      this[kPort].bufferSize('send', size);
    }

    getRecvBufferSize(): number {
      return this[kPort].bufferSize('recv', 0);
    }

    getSendBufferSize(): number {
      return this[kPort].bufferSize('send', 0);
    }

    getSendQueueSize(): number {
      return this[kPort].open.queuedBytes();
    }

    getSendQueueCount(): number {
      return this[kPort].unsent.length;
    }
  },
);

export const socketOver = (handle: Datagrams, type: string): Socket => new Socket(type).bind(handle);

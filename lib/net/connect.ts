// From `socket.connect(...)` to the 'connect' event: checks the options, finds the addresses and tries them.

import { load } from 'eddy:library';
import { ADDRCONFIG } from 'native:lookup';
import { Pipe } from 'native:pipe';
import { Tcp } from 'native:tcp';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS } from '../core/errors.ts';
import { validateBoolean, validateFunction, validateNumber, validatePort, validateString } from '../core/validate.ts';
import { channel } from '../diagnostics/channel.ts';
import { addressError, ETIMEDOUT } from '../io/errors.ts';
import { asRequest, onBehalfOf } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { type AddressInfo, isBlocked, isIP, kNormalized, type Normalized, normalizeArguments } from './address.ts';
import { ERR_INVALID_ADDRESS_FAMILY, ERR_INVALID_IP_ADDRESS, ERR_IP_BLOCKED } from './errors.ts';
import { familySelection, toAttemptTimeout } from './family-selection.ts';
import { finishConnecting, kExtras, reopen, Socket, type SocketOptions, setHandle } from './socket.ts';

interface Candidate {
  address: string;
  family: number;
}

type LookupCallback = (error: Error | null, found: string | Candidate[], family?: number) => void;
export type LookupFunction = (host: string, options: object, callback: LookupCallback) => void;

export interface ConnectOptions {
  path?: string | null;
  host?: string;
  port?: number | string;
  localAddress?: string;
  localPort?: number;
  family?: number | string;
  hints?: number;
  lookup?: LookupFunction;
  autoSelectFamily?: boolean;
  autoSelectFamilyAttemptTimeout?: number;
  timeout?: number;
}

const clientSockets = channel('net.client.socket');

const isIpText = (value: unknown): value is string => typeof value === 'string' && isIP(value) !== 0;
const isUsable = ({ address, family }: Candidate): boolean => isIpText(address) && (family === 4 || family === 6);

/** Without repeats, and with the two families taking turns. */
function alternate(found: Candidate[]): Candidate[] {
  const distinct = [...new Map(found.map((candidate) => [candidate.address, candidate])).values()];
  const first = distinct.filter(({ family }) => family === distinct[0].family);
  const second = distinct.filter(({ family }) => family !== distinct[0].family);
  return distinct.flatMap((_, i) => [first[i], second[i]]).filter(Boolean);
}

/** One call of `connect` over TCP. It is void once the socket has been destroyed or has another handle. */
class Dial {
  readonly #socket: Socket;
  readonly #options: ConnectOptions;
  readonly #host: string;
  readonly #port: number;
  readonly #attemptTimeout: number;
  readonly #failures: Error[] = [];
  #handle!: Tcp;
  #candidates: Candidate[] = [];

  constructor(socket: Socket, options: ConnectOptions) {
    const { host, port, localAddress, localPort, autoSelectFamily, autoSelectFamilyAttemptTimeout: timeout } = options;
    this.#socket = socket;
    this.#options = options;
    this.#host = host || 'localhost';
    validateString(this.#host, 'options.host');
    if (this.#host.includes('\0'))
      throw ERR_INVALID_ARG_VALUE('options.host', host, 'must be a string without null bytes');
    if (socket[kExtras]?.isBound && (localAddress !== undefined || localPort !== undefined)) {
      const reason = 'localAddress and localPort cannot be used with an adopted bound socket';
      throw ERR_INVALID_ARG_VALUE('options', options, reason);
    }
    if (localAddress && !isIP(localAddress)) throw ERR_INVALID_IP_ADDRESS(localAddress);
    if (localPort) validateNumber(localPort, 'options.localPort');
    if (port !== undefined && typeof port !== 'number' && typeof port !== 'string') {
      throw ERR_INVALID_ARG_TYPE('options.port', ['number', 'string'], port);
    }
    this.#port = port === undefined ? 0 : validatePort(port);
    if (autoSelectFamily != null) validateBoolean(autoSelectFamily, 'options.autoSelectFamily');
    this.#attemptTimeout =
      timeout == null
        ? familySelection.getDefaultAutoSelectFamilyAttemptTimeout()
        : toAttemptTimeout(timeout, 'options.autoSelectFamilyAttemptTimeout');
    if (options.lookup != null && !isIP(this.#host)) validateFunction(options.lookup, 'options.lookup');
  }

  start(): void {
    const socket = this.#socket;
    socket.connecting = true;
    if (socket._handle instanceof Tcp) this.#handle = socket._handle;
    else this.#renewHandle();
    const family = isIP(this.#host);
    if (family === 0) {
      onBehalfOf(this.#handle, () => this.#lookUp());
      return;
    }
    this.#candidates = [{ address: this.#host, family }];
    if (socket[kExtras]?.isBound) this.#attempt();
    else nextTick(() => this.#attempt());
  }

  get #isVoid(): boolean {
    return this.#socket._handle !== this.#handle || !this.#socket.connecting;
  }

  #renewHandle(): void {
    this.#handle = new Tcp(false);
    setHandle(this.#socket, this.#handle)?.close();
  }

  #lookUp(): void {
    const { family: given, hints, localAddress, lookup, autoSelectFamily } = this.#options;
    const family = given === 'IPv4' ? 4 : given === 'IPv6' ? 6 : given;
    const isAnyFamily = family !== 4 && family !== 6;
    const query: Record<string, unknown> = { family, hints: hints || (isAnyFamily ? ADDRCONFIG : 0) };
    const wantsAll = isAnyFamily && !localAddress && (autoSelectFamily ?? familySelection.getDefaultAutoSelectFamily());
    if (wantsAll) query.all = true;
    this.#socket._host = this.#host;
    // Through the module, since programs replace `dns.lookup`.
    const find = lookup ?? (load('node/dns').default.lookup as LookupFunction);
    find(this.#host, query, (error, found, foundFamily) => {
      const list = wantsAll && Array.isArray(found) ? found : [{ address: found, family: foundFamily } as Candidate];
      if (error) this.#socket.emit('lookup', error, undefined, undefined, this.#host);
      else for (const { address, family } of list) this.#socket.emit('lookup', null, address, family, this.#host);
      if (this.#isVoid) return;
      this.#candidates = error ? [] : alternate(list.filter(isUsable));
      if (this.#candidates.length > 1) this.#socket.autoSelectFamilyAttemptedAddresses = [];
      if (this.#candidates.length > 0) this.#attempt();
      else nextTick(() => this.#socket.destroy(error ?? this.#unusable(list[0])));
    });
  }

  #unusable(found?: Candidate): Error {
    if (!isIpText(found?.address)) return ERR_INVALID_IP_ADDRESS(found?.address);
    const { host, port } = this.#options;
    return Object.assign(ERR_INVALID_ADDRESS_FAMILY(found.family, this.#host, port), { host, port });
  }

  #attempt(): void {
    if (this.#isVoid) return;
    const socket = this.#socket;
    const handle = this.#handle;
    const port = this.#port;
    const { address, family } = this.#candidates[this.#failures.length];
    const refusal = this.#dial(address, family);
    if (refusal) {
      this.#fail(refusal);
      return;
    }
    if (this.#isVoid) return;
    const giveUp = (): void => {
      socket.emit('connectionAttemptTimeout', address, port, family);
      this.#fail(addressError(ETIMEDOUT, 'connect', address, port));
    };
    const hasNext = this.#failures.length + 1 < this.#candidates.length;
    const timer = hasNext ? setTimeout(() => this.#isVoid || giveUp(), this.#attemptTimeout).unref() : undefined;
    handle.onConnect = asRequest('TCPCONNECTWRAP', handle, (status: number) => {
      clearTimeout(timer);
      handle.onConnect = undefined;
      if (this.#isVoid) return;
      if (status === 0) return finishConnecting(socket);
      const error = addressError(status, 'connect', address, port);
      const { localAddress, localPort } = this.#options;
      if (localAddress && localPort)
        Object.assign(error, { localAddress, localPort }).message += ` - Local (${localAddress}:${localPort})`;
      socket.emit('connectionAttemptFailed', address, port, family, error);
      this.#fail(error);
    });
  }

  /** Returns what went wrong at once, if anything did. */
  #dial(address: string, family: number): Error | undefined {
    const socket = this.#socket;
    const { localAddress, localPort = 0 } = this.#options;
    try {
      if (localAddress || localPort) {
        const local = localAddress || (family === 4 ? '0.0.0.0' : '::');
        const status = this.#handle.bind(local, localPort, 0) || this.#handle.getsockname({});
        if (status < 0) return addressError(status, 'bind', local, localPort);
      }
      if (isBlocked(socket[kExtras]?.blockList, address)) return ERR_IP_BLOCKED(address);
      socket.autoSelectFamilyAttemptedAddresses?.push(`${address}:${this.#port}`);
      socket.emit('connectionAttempt', address, this.#port, family);
      const status = this.#isVoid ? 0 : this.#handle.connect(address, this.#port);
      if (status === 0) return undefined;
      const error = addressError(status, 'connect', address, this.#port);
      const local: AddressInfo = {};
      this.#handle.getsockname(local);
      error.message += ` - Local (${local.address}:${local.port})`;
      socket.emit('connectionAttemptFailed', address, this.#port, family, error);
      return error;
    } catch (denial) {
      return Object.assign(denial as Error, { syscall: 'connect', address, port: this.#port });
    }
  }

  #fail(error: Error): void {
    if (this.#isVoid) return;
    const failures = this.#failures;
    if (failures.push(error) < this.#candidates.length) {
      this.#renewHandle();
      this.#attempt();
    } else if (failures.length === 1) {
      this.#socket.destroy(error);
    } else {
      this.#socket.destroy(Object.assign(new AggregateError(failures), { code: Reflect.get(failures[0], 'code') }));
    }
  }
}

function connectToPath(socket: Socket, path: string): void {
  validateString(path, 'options.path');
  const handle = socket._handle instanceof Pipe ? socket._handle : new Pipe(false);
  socket.connecting = true;
  if (handle !== socket._handle) setHandle(socket, handle)?.close();
  handle.onConnect = asRequest('PIPECONNECTWRAP', handle, (status: number) => {
    if (status === 0) finishConnecting(socket);
    else socket.destroy(addressError(status, 'connect', path));
  });
  try {
    const status = handle.connect(path);
    if (status < 0) handle.onConnect(status);
  } catch (denial) {
    socket.destroy(denial as Error);
  }
}

export function connect(socket: Socket, args: unknown[]): void {
  const isNormalized = Array.isArray(args[0]) && kNormalized in args[0];
  const [options, callback] = isNormalized
    ? (args[0] as Normalized<ConnectOptions>)
    : normalizeArguments<ConnectOptions>(args);
  if (clientSockets.hasSubscribers) clientSockets.publish({ socket });
  if (callback) socket.once('connect', callback);
  if (options.port === undefined && options.path == null) throw ERR_MISSING_ARGS(['options', 'port', 'path']);
  reopen(socket);
  socket._unrefTimer();
  if (options.path) connectToPath(socket, options.path);
  else new Dial(socket, options).start();
}

export function createConnection(args: unknown[]): Socket {
  const normalized = normalizeArguments<ConnectOptions & SocketOptions>(args);
  const [options] = normalized;
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(normalized);
}

import { load } from 'eddy:library';
import * as native from 'native:http2';
import type { Buffer } from '../buffer/buffer.ts';
import { ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { kInspect } from '../core/properties.ts';
import { validateBuffer, validateFunction, validateInt32, validateNumber } from '../core/validate.ts';
import { EventEmitter } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { Acknowledgements } from './acknowledgements.ts';
import * as errors from './errors.ts';
import { setIdleTimer } from './idle-timer.ts';
import type { Link, SettingsCallback } from './link.ts';
import { limitOr } from './options.ts';
import { codes, numbers } from './protocol.ts';
import type { Settings } from './settings.ts';
import { sessionSocket } from './socket-views.ts';
import type { Transport } from './transport.ts';

export const kLink: unique symbol = Symbol('link');

type PingCallback = (error: Error | null, milliseconds?: number, payload?: Buffer) => void;

const PING_SIZE = 8;

export function liveLink(session: Http2Session): Link {
  const link = session[kLink];
  if (link.isDestroyed) throw errors.INVALID_SESSION();
  link.timer?.refresh();
  return link;
}

export class Http2Session extends EventEmitter {
  declare [kLink]: Link;

  get type(): number {
    return this[kLink].isServer ? numbers.NGHTTP2_SESSION_SERVER : numbers.NGHTTP2_SESSION_CLIENT;
  }

  get connecting(): boolean {
    return !this[kLink].isConnected;
  }

  get closed(): boolean {
    return this[kLink].isClosed;
  }

  get destroyed(): boolean {
    return this[kLink].isDestroyed;
  }

  get encrypted(): boolean | undefined {
    return this[kLink].transport.isEncrypted;
  }

  get alpnProtocol(): string | false | undefined {
    return this[kLink].transport.alpnProtocol;
  }

  get originSet(): string[] | undefined {
    return this.encrypted && !this.destroyed ? [...this[kLink].transport.origins()] : undefined;
  }

  get socket(): Transport | undefined {
    return sessionSocket(this[kLink]);
  }

  get goawayCode(): number {
    return this[kLink].goaway?.code ?? codes.NGHTTP2_NO_ERROR;
  }

  get goawayLastStreamID(): number {
    return this[kLink].goaway?.lastId ?? 0;
  }

  get pendingSettingsAck(): boolean {
    return this[kLink].settingsSent.count > 0;
  }

  get state(): Partial<ReturnType<typeof native.sessionState>> {
    return this.connecting || this.destroyed ? {} : native.sessionState(this[kLink]);
  }

  get localSettings(): Settings {
    return this.connecting || this.destroyed ? {} : this[kLink].localSettings;
  }

  get remoteSettings(): Settings {
    return this.connecting || this.destroyed ? {} : this[kLink].remoteSettings;
  }

  setNextStreamID(id: number): void {
    const link = liveLink(this);
    validateNumber(id, 'id');
    if (id <= 0 || id >= 2 ** 32) throw ERR_OUT_OF_RANGE('id', `> 0 and <= ${2 ** 32 - 1}`, id);
    native.setNextId(link, id | 0);
  }

  setLocalWindowSize(windowSize: number): void {
    const link = liveLink(this);
    validateInt32(windowSize, 'windowSize', 0);
    const status = native.setWindow(link, windowSize);
    if (status < 0) this.destroy(errors.LIBRARY_ERROR(status));
  }

  ping(payload: ArrayBufferView | PingCallback | undefined, callback?: PingCallback): boolean | undefined {
    const link = liveLink(this);
    if (typeof payload === 'function') [payload, callback] = [undefined, payload];
    if (payload) validateBuffer(payload, 'payload');
    if (payload && payload.byteLength !== PING_SIZE) throw errors.PING_LENGTH();
    validateFunction(callback, 'callback');
    const isUnready = this.connecting || link.isClosed;
    if (isUnready || link.pings.count >= limitOr(link.options.maxOutstandingPings, 10)) {
      const refused = new Acknowledgements<never>('HTTP2PING');
      refused.expect((error) => callback(error));
      nextTick(() => refused.settle(errors.PING_CANCEL()));
      return isUnready ? undefined : false;
    }
    native.ping(link, payload || Float64Array.of(Math.random()));
    link.pings.expect((error, echo, milliseconds) => {
      if (error) return callback(error);
      if (link.timing) link.timing.pingRTT = milliseconds;
      callback(null, milliseconds, echo);
    });
    return true;
  }

  settings(settings?: Settings, callback?: SettingsCallback): void {
    const link = liveLink(this);
    if (callback) validateFunction(callback, 'callback');
    link.sendSettings(settings, callback || undefined);
  }

  goaway(code = codes.NGHTTP2_NO_ERROR, lastStreamID = 0, opaqueData: ArrayBufferView = new Uint8Array(0)): void {
    const link = liveLink(this);
    validateBuffer(opaqueData, 'opaqueData');
    validateNumber(code, 'code');
    validateNumber(lastStreamID, 'lastStreamID');
    native.goAway(link, code >>> 0, lastStreamID | 0, opaqueData);
  }

  close(callback?: () => void): void {
    if (this.closed || this.destroyed) return;
    if (typeof callback === 'function') this.once('close', callback);
    this[kLink].close();
  }

  destroy(error?: Error | number | null, code?: number): void {
    if (typeof error !== 'number') this[kLink].destroy(error, typeof code === 'number' ? code >>> 0 : undefined);
    else this[kLink].destroy(error === codes.NGHTTP2_NO_ERROR ? undefined : errors.SESSION_ERROR(error), error >>> 0);
  }

  ref(): void {
    this[kLink].transport.socket?.ref();
  }

  unref(): void {
    this[kLink].transport.socket?.unref();
  }

  setTimeout(msecs: number, callback?: () => void): this {
    if (!this.destroyed) setIdleTimer(this[kLink], this, msecs, callback);
    return this;
  }

  [Symbol.for('nodejs.rejection')](error: Error, event: string, stream: { destroy(error: Error): void }): void {
    (event === 'stream' ? stream : this).destroy(error);
  }

  [kInspect](depth: number | null, options: object): string | this {
    if (depth !== null && depth < 0) return this;
    const { type, closed, destroyed, state, localSettings, remoteSettings } = this;
    const fields = { type, closed, destroyed, state, localSettings, remoteSettings };
    return `Http2Session ${load('util/inspect').inspect(fields, options)}`;
  }
}

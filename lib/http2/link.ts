// The life of one session, behind the emitter that programs see: its socket, its streams and its control frames.
//
// Connecting -> connected -> closed (no new streams; GOAWAY is sent) -> destroyed (once the last stream is).
import * as native from 'native:http2';
import { Buffer, bufferOver } from '../buffer/buffer.ts';
import { setFrame } from '../loop/context.ts';
import { setImmediate } from '../loop/immediates.ts';
import { nextTick } from '../loop/ticks.ts';
import type { Timeout } from '../loop/timers.ts';
import { Acknowledgements } from './acknowledgements.ts';
import * as errors from './errors.ts';
import type { Exchange } from './exchange.ts';
import { type Headers, receivedHeaders } from './headers.ts';
import { stopIdleTimer } from './idle-timer.ts';
import { limitOr, limitsOf, type SessionOptions } from './options.ts';
import { clientProbes } from './probes.ts';
import { codes, numbers } from './protocol.ts';
import type { Http2Session } from './session.ts';
import { entriesOf, initialSettings, type Settings, withEntries } from './settings.ts';
import { StreamTable } from './stream-table.ts';
import { recording, SessionTiming } from './timing.ts';
import { type Transport, TransportWatch } from './transport.ts';

const { NGHTTP2_NO_ERROR: NO_ERROR } = codes;
const NO_DATA = new Uint8Array(0);
/** nghttp2's error for it. */
const PROTOCOL_VIOLATION = -505;

export type SettingsCallback = (error: Error | null, settings?: Settings, milliseconds?: number) => void;

export abstract class Link extends native.Http2Handle {
  readonly session: Http2Session;
  readonly options: SessionOptions;
  readonly isServer: boolean;
  readonly isStrict: boolean;
  readonly exchanges = new StreamTable<Exchange>();
  readonly pending = new Set<Exchange>();
  readonly pings = new Acknowledgements<Buffer>('HTTP2PING');
  readonly settingsSent = new Acknowledgements<never>('HTTP2SETTINGS');
  readonly transport: TransportWatch;

  localSettings = initialSettings();
  remoteSettings = initialSettings();
  goaway: { code: number; lastId: number } | undefined = undefined;
  /** The code that streams end with when the session does. */
  failure = NO_ERROR;
  timer: Timeout | undefined = undefined;
  readonly timing = recording.isOn ? new SessionTiming() : undefined;
  isConnected = false;
  isClosed = false;
  isDestroyed = false;

  constructor(session: Http2Session, isServer: boolean, options: SessionOptions, socket: Transport) {
    super(isServer, limitsOf(options, isServer));
    this.session = session;
    this.options = options;
    this.isServer = isServer;
    this.isStrict = options.strictSingleValueFields !== false;
    this.sendSettings(options.settings);
    this.transport = new TransportWatch(this, socket);
  }

  /** A request, or the promise of a push. */
  protected abstract accept(id: number, headers: Headers, flags: number, list: string[]): void;

  onConnected(): void {
    this.isConnected = true;
    nextTick(() => this.isDestroyed || this.session.emit('connect', this.session, this.transport.socket));
  }

  progress(): number | undefined {
    return this.exchanges.values().some((exchange) => exchange.isWriting) ? native.traffic(this).bytesTaken : undefined;
  }

  /** Enters the stream's async context, which the loop's door restores afterwards. */
  #enter(id: number): Exchange | undefined {
    const exchange = this.exchanges.get(id);
    this.timer?.refresh();
    if (exchange !== undefined && !this.isServer) setFrame(exchange.frame);
    return exchange;
  }

  override onHeaders(id: number, category: number, flags: number, list: string[], sensitive?: string[]): void {
    const headers = receivedHeaders(list, sensitive);
    const exchange = this.#enter(id);
    if (exchange === undefined) {
      if (category !== numbers.NGHTTP2_HCAT_REQUEST) return;
      if (this.isClosed) native.reset(this, id, codes.NGHTTP2_REFUSED_STREAM);
      else this.accept(id, headers, flags, list);
      return;
    }
    const { stream } = exchange;
    const status = headers[':status'] as number | undefined;
    let event = category === numbers.NGHTTP2_HCAT_PUSH_RESPONSE ? 'push' : 'response';
    if (status === undefined) event = 'trailers';
    else if (status < 200) event = 'headers';
    exchange.timer?.refresh();
    exchange.timing?.mark('timeToFirstHeader');
    stream.emit(event, headers, flags, list);
    if (status === 100) stream.emit('continue');
    if (status !== undefined && status >= 200 && clientProbes.finish.hasSubscribers) {
      clientProbes.finish.publish({ stream, headers, flags });
    }
    if (flags & numbers.NGHTTP2_FLAG_END_STREAM) exchange.endInput();
  }

  override onData(id: number, memory: ArrayBuffer, offset: number, length: number): void {
    this.#enter(id)?.onData(bufferOver(memory, offset, length));
  }

  override onInputEnded(id: number): void {
    this.#enter(id)?.endInput();
  }

  override onDrained(id: number): void {
    this.#enter(id)?.onDrained();
  }

  override onWantsTrailers(id: number): void {
    this.#enter(id)?.onWantsTrailers();
  }

  override onClosed(id: number, code: number): void {
    this.#enter(id)?.onClosed(code);
  }

  override onNotSent(id: number, frameType: number, code: number): void {
    const stream = this.#enter(id)?.stream;
    (stream ?? this.session).emit('frameError', frameType, code, id);
    // nghttp2 may be about to close the stream itself, with a code that says more.
    setImmediate(() => {
      stream?.close(code);
      this.close();
    });
  }

  sendSettings(settings: Settings | undefined, callback?: SettingsCallback): void {
    const entries = entriesOf(settings);
    const isFull = this.settingsSent.count >= limitOr(this.options.maxOutstandingSettings, 10, 1);
    const status = isFull ? 0 : native.sendSettings(this, entries);
    if (isFull || status < 0) {
      nextTick(() => this.destroy(isFull ? errors.MAX_PENDING_SETTINGS_ACK() : errors.LIBRARY_ERROR(status)));
      return;
    }
    const { customSettings } = withEntries(this.localSettings, entries);
    if (customSettings !== undefined) this.localSettings = { ...this.localSettings, customSettings };
    this.settingsSent.expect((_error, _value, milliseconds) => {
      this.localSettings = withEntries(this.localSettings, entries);
      callback?.(null, this.localSettings, milliseconds);
      this.session.emit('localSettings', this.localSettings);
    });
  }

  override onSettings(isAck: boolean, entries: number[]): void {
    this.timer?.refresh();
    if (isAck) {
      if (this.settingsSent.count > 0) this.settingsSent.settle(null);
      return;
    }
    this.remoteSettings = withEntries(this.remoteSettings, entries, this.options.remoteCustomSettings ?? []);
    this.session.emit('remoteSettings', this.remoteSettings);
  }

  override onPing(isAck: boolean, payload: ArrayBuffer): void {
    this.timer?.refresh();
    if (!isAck) this.session.emit('ping', bufferOver(payload));
    else if (this.pings.count > 0) this.pings.settle(null, bufferOver(payload));
    else this.destroy(errors.LIBRARY_ERROR(PROTOCOL_VIOLATION));
  }

  override onGoaway(code: number, lastId: number, data: ArrayBuffer): void {
    this.goaway = { code, lastId };
    this.failure = code;
    this.session.emit('goaway', code, lastId, data.byteLength > 0 ? Buffer.from(data) : undefined);
    if (code === NO_ERROR) this.session.close();
    else this.session.destroy(errors.SESSION_ERROR(code), NO_ERROR);
  }

  override onFailed(error: number, tooManyInvalidFrames: boolean): void {
    this.session.destroy(tooManyInvalidFrames ? errors.TOO_MANY_INVALID_FRAMES() : errors.LIBRARY_ERROR(error));
  }

  override onTransportEnd(status: number): void {
    this.transport.onEnd(status);
  }

  forget(exchange: Exchange): void {
    if (!this.exchanges.delete(exchange)) this.pending.delete(exchange);
    // After the stream's own 'close', and whatever the peer sent along with its end.
    if (this.isClosed && !this.isDestroyed) setImmediate(() => this.#destroyIfDone());
  }

  #destroyIfDone(): void {
    if (this.exchanges.size === 0 && this.pending.size === 0) this.session.destroy();
  }

  close(): void {
    if (this.isClosed || this.isDestroyed) return;
    this.isClosed = true;
    if (this.isConnected) this.sayGoodbye();
    this.#destroyIfDone();
  }

  sayGoodbye(): void {
    native.goAway(this, NO_ERROR, 0, NO_DATA);
  }

  destroy(error: Error | null | undefined, code = error ? codes.NGHTTP2_INTERNAL_ERROR : NO_ERROR): void {
    if (this.isDestroyed) return;
    this.isDestroyed = true;
    this.failure ||= code;
    stopIdleTimer(this);
    this.finish(code);
    for (const { stream } of this.pending) stream.destroy(errors.STREAM_CANCEL(error));
    for (const { stream } of this.exchanges.values()) stream.destroy(error ?? undefined);
    this.timing?.end(this);
    nextTick(() => {
      while (this.pings.count > 0) this.pings.settle(errors.PING_CANCEL());
    });
    this.transport.release(() => {
      if (error) this.session.emit('error', error);
      this.session.emit('close');
    });
  }
}

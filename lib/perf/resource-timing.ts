import { webInterface } from '../core/properties.ts';
import { Event } from '../events/event.ts';
import type { EventTarget } from '../events/target.ts';
import { setImmediate } from '../loop/immediates.ts';
import { checkKey, INTERNAL, PerformanceEntry } from './entry.ts';
import { buffers, publishEntry } from './timeline.ts';

export interface FetchTiming {
  startTime: number;
  endTime: number;
  redirectStartTime: number;
  redirectEndTime: number;
  postRedirectStartTime: number;
  finalServiceWorkerStartTime: number;
  finalNetworkRequestStartTime: number;
  finalNetworkResponseStartTime: number;
  encodedBodySize: number;
  decodedBodySize: number;
  finalConnectionTimingInfo?: {
    domainLookupStartTime: number;
    domainLookupEndTime: number;
    connectionStartTime: number;
    connectionEndTime: number;
    secureConnectionStartTime: number;
    ALPNNegotiatedProtocol: string;
  } | null;
}

export type ResourceArguments = [
  timing: FetchTiming,
  url: string,
  initiatorType: string,
  global: unknown,
  cacheMode: string,
  bodyInfo: unknown,
  responseStatus: number,
  deliveryType?: string,
];

/** What the specification adds to a body's size in place of its headers'. */
const HEADER_ALLOWANCE = 300;

const FIELDS: Record<string, (...args: ResourceArguments) => unknown> = {
  initiatorType: (...args) => args[2],
  nextHopProtocol: (timing) => timing.finalConnectionTimingInfo?.ALPNNegotiatedProtocol,
  workerStart: (timing) => timing.finalServiceWorkerStartTime,
  redirectStart: (timing) => timing.redirectStartTime,
  redirectEnd: (timing) => timing.redirectEndTime,
  fetchStart: (timing) => timing.postRedirectStartTime,
  domainLookupStart: (timing) => timing.finalConnectionTimingInfo?.domainLookupStartTime,
  domainLookupEnd: (timing) => timing.finalConnectionTimingInfo?.domainLookupEndTime,
  connectStart: (timing) => timing.finalConnectionTimingInfo?.connectionStartTime,
  connectEnd: (timing) => timing.finalConnectionTimingInfo?.connectionEndTime,
  secureConnectionStart: (timing) => timing.finalConnectionTimingInfo?.secureConnectionStartTime,
  requestStart: (timing) => timing.finalNetworkRequestStartTime,
  responseStart: (timing) => timing.finalNetworkResponseStartTime,
  responseEnd: (timing) => timing.endTime,
  transferSize: (...args) =>
    args[4] === 'local' ? 0 : HEADER_ALLOWANCE + (args[4] === 'validated' ? 0 : args[0].encodedBodySize),
  encodedBodySize: (timing) => timing.encodedBodySize,
  decodedBodySize: (timing) => timing.decodedBodySize,
  deliveryType: (...args) => args[7] ?? '',
  responseStatus: (...args) => args[6],
};

export class PerformanceResourceTiming extends PerformanceEntry {
  readonly #args: ResourceArguments;

  constructor(key?: typeof INTERNAL, ...args: ResourceArguments) {
    checkKey(key);
    const [{ startTime, endTime }, url] = args;
    super(key, url, 'resource', startTime, endTime - startTime);
    this.#args = args;
  }

  override toJSON(): object {
    const fields = Object.entries(FIELDS).map(([name, read]) => [name, read(...this.#args)]);
    return { ...super.toJSON(), ...Object.fromEntries(fields) };
  }

  static {
    for (const [name, read] of Object.entries(FIELDS)) {
      Object.defineProperty(PerformanceResourceTiming.prototype, name, {
        configurable: true,
        get(this: PerformanceResourceTiming) {
          return read(...this.#args);
        },
      });
    }
  }
}
webInterface(PerformanceResourceTiming);

export const resourceBuffer = { size: 250 };
const overflow: PerformanceEntry[] = [];

/** A listener may make room. What still does not fit is dropped. */
function settleOverflow(target: EventTarget): void {
  for (let moved = true; moved && overflow.length > 0; ) {
    target.dispatchEvent(new Event('resourcetimingbufferfull'));
    const fitting = overflow.splice(0, Math.max(resourceBuffer.size - buffers.resource.length, 0));
    buffers.resource.push(...fitting);
    moved = fitting.length > 0;
  }
  overflow.length = 0;
}

export function markResourceTiming(target: EventTarget, ...args: ResourceArguments): PerformanceResourceTiming {
  const entry = new PerformanceResourceTiming(INTERNAL, ...args);
  publishEntry(entry);
  if (overflow.length === 0 && buffers.resource.length < resourceBuffer.size) buffers.resource.push(entry);
  else if (overflow.push(entry) === 1) setImmediate(settleOverflow, target);
  return entry;
}

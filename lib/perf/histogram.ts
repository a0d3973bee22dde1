import { DelaySampler, Distribution } from 'native:histogram';
import {
  ERR_ILLEGAL_CONSTRUCTOR,
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_ARG_VALUE_RANGE,
  ERR_INVALID_THIS,
  ERR_NOT_IMPLEMENTED,
  ERR_OUT_OF_RANGE,
} from '../core/errors.ts';
import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { kInspect } from '../core/properties.ts';
import { validateInteger, validateNumber, validateObject } from '../core/validate.ts';
import { defineCloneable } from '../worker/transferable.ts';

const kValues = Symbol('values');
const MOST = 2n ** 63n - 1n;

function valuesOf(histogram: Histogram, type = 'Histogram'): Distribution {
  const values = histogram?.[kValues];
  if (values === undefined) throw ERR_INVALID_THIS(type);
  return values;
}

class Histogram {
  declare readonly [kValues]: Distribution;

  constructor(values: Distribution) {
    if (!(values instanceof Distribution)) throw ERR_ILLEGAL_CONSTRUCTOR();
    Object.defineProperty(this, kValues, { value: values });
  }

  get count(): number {
    return Number(valuesOf(this).total());
  }
  get countBigInt(): bigint {
    return valuesOf(this).total();
  }
  get min(): number {
    return Number(valuesOf(this).min());
  }
  get minBigInt(): bigint {
    return valuesOf(this).min();
  }
  get max(): number {
    return Number(valuesOf(this).max());
  }
  get maxBigInt(): bigint {
    return valuesOf(this).max();
  }
  get exceeds(): number {
    return Number(valuesOf(this).exceeds());
  }
  get exceedsBigInt(): bigint {
    return valuesOf(this).exceeds();
  }
  get mean(): number {
    return valuesOf(this).mean();
  }
  get stddev(): number {
    return valuesOf(this).stddev();
  }

  get percentiles(): Map<number, number> {
    return new Map(
      valuesOf(this)
        .percentiles()
        .map(([rank, value]) => [rank, Number(value)]),
    );
  }
  get percentilesBigInt(): Map<number, bigint> {
    return new Map(valuesOf(this).percentiles());
  }

  percentile(percentile: number): number {
    return Number(Histogram.prototype.percentileBigInt.call(this, percentile));
  }

  percentileBigInt(percentile: number): bigint {
    const values = valuesOf(this);
    validateNumber(percentile, 'percentile');
    if (!(percentile > 0 && percentile <= 100)) throw ERR_OUT_OF_RANGE('percentile', '> 0 && <= 100', percentile);
    return values.percentile(percentile);
  }

  reset(): void {
    valuesOf(this).reset();
  }

  toJSON(): object {
    const { count, min, max, mean, exceeds, stddev } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(this.percentiles) };
  }

  [kInspect](depth: number, options: InspectDepth): unknown {
    const { min, max, mean, exceeds, stddev, count, percentiles } = this;
    return depth < 0
      ? `[${this.constructor.name}]`
      : inspectFields('Histogram', { min, max, mean, exceeds, stddev, count, percentiles }, depth, options);
  }
}

export class RecordableHistogram extends Histogram {
  record(value: number | bigint): void {
    const values = valuesOf(this, 'RecordableHistogram');
    if (typeof value !== 'bigint') validateInteger(value, 'val', 1);
    else if (value < 1n || value > MOST) throw ERR_OUT_OF_RANGE('val', `>= 1n && <= ${MOST}n`, value);
    values.record(value);
  }

  recordDelta(): void {
    valuesOf(this, 'RecordableHistogram').recordDelta();
  }

  add(other: RecordableHistogram): void {
    const values = valuesOf(this, 'RecordableHistogram');
    if (!(other instanceof RecordableHistogram)) throw ERR_INVALID_ARG_TYPE('other', 'RecordableHistogram', other);
    values.add(other[kValues]);
  }
}

export class ELDHistogram extends Histogram {
  readonly #resolution: number;
  #sampler: DelaySampler | undefined;

  constructor(values: Distribution, resolution: number) {
    super(values);
    this.#resolution = resolution;
  }

  enable(): boolean {
    if (this.#sampler !== undefined) return false;
    this.#sampler = new DelaySampler(this[kValues], this.#resolution);
    return true;
  }

  disable(): boolean {
    if (this.#sampler === undefined) return false;
    this.#sampler.close();
    this.#sampler = undefined;
    return true;
  }

  [Symbol.dispose](): void {
    this.disable();
  }
}

defineCloneable(Histogram, 'perf/histogram', {
  pack: (each) => valuesOf(each),
  unpack: (values) => new Histogram(values),
});
defineCloneable(RecordableHistogram, 'perf/histogram', {
  pack: (each) => valuesOf(each),
  unpack: (values) => new RecordableHistogram(values),
});

export function createHistogram(
  options: { lowest?: number | bigint; highest?: number | bigint; figures?: number } = {},
): RecordableHistogram {
  validateObject(options, 'options');
  const { lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 } = options;
  if (typeof lowest !== 'bigint') validateInteger(lowest, 'options.lowest', 1);
  if (typeof highest !== 'bigint') validateInteger(highest, 'options.highest', 2 * Number(lowest));
  else if (highest < 2n * BigInt(lowest)) throw ERR_INVALID_ARG_VALUE_RANGE('options.highest', highest);
  validateInteger(figures, 'options.figures', 1, 5);
  return new RecordableHistogram(new Distribution(BigInt(lowest), BigInt(highest), figures));
}

export function monitorEventLoopDelay(
  options: { resolution?: number; samplePerIteration?: boolean } = {},
): ELDHistogram {
  validateObject(options, 'options');
  const { resolution = 10 } = options;
  validateInteger(resolution, 'options.resolution', 1);
  if (options.samplePerIteration) throw ERR_NOT_IMPLEMENTED('the samplePerIteration option');
  return new ELDHistogram(new Distribution(1000n, MOST, 3), resolution);
}

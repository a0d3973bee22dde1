import * as files from 'native:files';
import { ERR_NOT_IMPLEMENTED } from '../core/errors.ts';
import { adoptShape } from '../core/legacy.ts';
import { warnDeprecated } from '../process/warnings.ts';
import { constants } from './constants.ts';

const { status, kDev, kMode, kNlink, kUid, kGid, kRdev, kBlksize, kInoHigh, kInoLow, kSize, kBlocks } = files;
const { kAccessed, kModified, kChanged, kBorn } = files;
const { S_IFMT, S_IFDIR, S_IFREG, S_IFBLK, S_IFCHR, S_IFLNK, S_IFIFO, S_IFSOCK } = constants;

const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'] as const;
const COUNTS = ['dev', 'mode', 'nlink', 'uid', 'gid', 'rdev', 'blksize', 'ino', 'size', 'blocks'] as const;
type Time = (typeof TIMES)[number];
type Fields<N> = Record<(typeof COUNTS)[number] | `${Time}Ms`, N> & Record<Time, Date>;

const isKind = (stats: StatsBase, kind: number): boolean => (Number(stats.mode) & S_IFMT) === kind;

class StatsBase {
  declare mode: number | bigint;

  isDirectory(): boolean {
    return isKind(this, S_IFDIR);
  }
  isFile(): boolean {
    return isKind(this, S_IFREG);
  }
  isBlockDevice(): boolean {
    return isKind(this, S_IFBLK);
  }
  isCharacterDevice(): boolean {
    return isKind(this, S_IFCHR);
  }
  isSymbolicLink(): boolean {
    return isKind(this, S_IFLNK);
  }
  isFIFO(): boolean {
    return isKind(this, S_IFIFO);
  }
  isSocket(): boolean {
    return isKind(this, S_IFSOCK);
  }
}

export type Stats = StatsBase & Fields<number>;
export type BigIntStats = StatsBase & Fields<bigint> & Record<`${Time}Ns`, bigint>;
export type AnyStats = Stats | BigIntStats;

/** A prototype whose dates are made when first read. */
function prototypeFor(maker: object): object {
  const prototype = Object.create(StatsBase.prototype, {
    constructor: { value: maker, writable: true, configurable: true },
  });
  for (const name of TIMES) {
    const field = `${name}Ms` as const;
    Object.defineProperty(prototype, name, {
      enumerable: true,
      configurable: true,
      get(this: AnyStats) {
        const date = new Date(Math.round(Number(this[field])));
        if (this !== prototype) this[name] = date;
        return date;
      },
      set(this: AnyStats, value: unknown) {
        Reflect.defineProperty(this, name, { value, enumerable: true, writable: true, configurable: true });
      },
    });
    Object.defineProperty(prototype, `${name}Instant`, {
      configurable: true,
      get() {
        throw ERR_NOT_IMPLEMENTED('Temporal');
      },
    });
  }
  return prototype;
}

export function Stats(this: unknown, ...values: number[]): Stats {
  warnDeprecated('fs.Stats constructor is deprecated.', 'DEP0180');
  const stats = this instanceof Stats ? this : Object.create(Stats.prototype);
  for (const [i, name] of [...COUNTS, ...TIMES.map((time) => `${time}Ms`)].entries()) stats[name] = values[i];
  return stats;
}

// The nanoseconds of each time follow its seconds.
const millisecondsAt = (index: number): number => status[index] * 1e3 + status[index + 1] / 1e6;
const nanosecondsAt = (index: number): bigint => BigInt(status[index]) * 1_000_000_000n + BigInt(status[index + 1]);

function LatestStats(this: Stats): void {
  this.dev = status[kDev];
  this.mode = status[kMode];
  this.nlink = status[kNlink];
  this.uid = status[kUid];
  this.gid = status[kGid];
  this.rdev = status[kRdev];
  this.blksize = status[kBlksize];
  this.ino = status[kInoHigh] * 2 ** 32 + status[kInoLow];
  this.size = status[kSize];
  this.blocks = status[kBlocks];
  this.atimeMs = millisecondsAt(kAccessed);
  this.mtimeMs = millisecondsAt(kModified);
  this.ctimeMs = millisecondsAt(kChanged);
  this.birthtimeMs = millisecondsAt(kBorn);
}

function BigIntStats(this: BigIntStats): void {
  const numbers = latestStats();
  for (const name of COUNTS) this[name] = BigInt(numbers[name]);
  this.ino = (BigInt(status[kInoHigh]) << 32n) | BigInt(status[kInoLow]);
  const times = [kAccessed, kModified, kChanged, kBorn].map(nanosecondsAt);
  for (const [i, name] of TIMES.entries()) this[`${name}Ms`] = times[i] / 1_000_000n;
  for (const [i, name] of TIMES.entries()) this[`${name}Ns`] = times[i];
}

adoptShape(function StatsBase() {}, StatsBase as typeof StatsBase & { construct(): void });
LatestStats.prototype = Stats.prototype = prototypeFor(Stats);
BigIntStats.prototype = prototypeFor(BigIntStats);

/** These build on what the latest native call for a status left behind. */
export const latestStats = (): Stats => new (LatestStats as unknown as new () => Stats)();
export const latestBigIntStats = (): BigIntStats => new (BigIntStats as unknown as new () => BigIntStats)();

export function emptyStats(bigint: boolean): AnyStats {
  status.fill(0);
  return bigint ? latestBigIntStats() : latestStats();
}

const FILE_SYSTEM_FIELDS = ['type', 'bsize', 'frsize', 'blocks', 'bfree', 'bavail', 'files', 'ffree'] as const;

export class StatFs {
  constructor(values: (number | bigint)[]) {
    for (const [i, name] of FILE_SYSTEM_FIELDS.entries()) Reflect.set(this, name, values[i]);
  }
}

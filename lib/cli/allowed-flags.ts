// `process.allowedNodeEnvironmentFlags`: a set that cannot change, and that knows each way of spelling a flag.
import { flagsAllowedInEnvironment } from 'native:cli';

const flags = new Set(flagsAllowedInEnvironment());

class NodeEnvironmentFlagsSet extends Set<string> {
  override add(): this {
    return this;
  }

  override delete(): boolean {
    return false;
  }

  override clear(): void {}

  override has(flag: string): boolean {
    if (typeof flag !== 'string') return false;
    const name = flag.replaceAll('_', '-');
    return name[0] === '-' ? flags.has(name.replace(/=.*/s, '')) : flags.has(`--${name}`) || flags.has(`-${name}`);
  }

  override get size(): number {
    return flags.size;
  }

  override forEach(visit: (value: string, key: string, set: Set<string>) => void, thisArg?: unknown): void {
    for (const flag of flags) visit.call(thisArg, flag, flag, this);
  }

  override keys(): SetIterator<string> {
    return flags.keys();
  }

  override values(): SetIterator<string> {
    return flags.values();
  }

  override entries(): SetIterator<[string, string]> {
    return flags.entries();
  }

  override [Symbol.iterator](): SetIterator<string> {
    return flags.values();
  }
}

export const allowedFlags = Object.freeze(new NodeEnvironmentFlagsSet());

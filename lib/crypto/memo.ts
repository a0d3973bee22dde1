import { kLatin1 } from 'native:buffer';
import type { BinaryLike } from './data.ts';
import { requireDigest } from './digests.ts';

const MOST_REMEMBERED = 64;

/** Remembers what was slow to make from text that may be secret. It keeps neither the text nor the result alive. */
export class Memo<T extends object> {
  readonly #made = new Map<string, WeakRef<T>>();

  get(source: BinaryLike, make: () => T): T {
    const { shared, size } = requireDigest('sha256', 'digest');
    shared.startWith(source);
    const name = shared.finishAsText(size, kLatin1);
    const known = this.#made.get(name)?.deref();
    if (known !== undefined) return known;
    const result = make();
    if (this.#made.size >= MOST_REMEMBERED) this.#made.clear();
    this.#made.set(name, new WeakRef(result));
    return result;
  }

  clear(): void {
    this.#made.clear();
  }
}

import { ByteSource, type View } from './byte-source.ts';
import { soon } from './promises.ts';
import { ChunkSource, Lock, type ReadRequest, type Source } from './source.ts';

const copyOf = (view: View): Uint8Array<ArrayBuffer> =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength).slice();

/** Reads one source for two branches, at the pace of the faster. */
class Tee implements ReadRequest {
  readonly branches: [Source, Source];
  readonly #source: Source;
  readonly #clone: ((chunk: unknown) => unknown) | undefined;
  readonly #canceled = Promise.withResolvers<void>();
  readonly #reasons = new Map<Source, unknown>();
  /** The branches that pulled during the read in progress. */
  readonly #pulledAgain = new Set<Source>();
  #lock: Lock;
  #isReading = false;
  /** The branch whose reader's view the read in progress fills. */
  #lender: ByteSource | undefined;

  constructor(source: Source, clone?: (chunk: unknown) => unknown) {
    this.#source = source;
    this.#clone = clone;
    this.#lock = this.#acquire(false);
    const branch = (): Source => {
      const made = source instanceof ByteSource ? new ByteSource(0) : new ChunkSource(1);
      made.producer = { pull: () => this.#pull(made), cancel: (reason) => this.#cancel(made, reason) };
      return made.start();
    };
    this.branches = [branch(), branch()];
    if (source.state === 'errored') this.#lock.onSettled?.();
  }

  #acquire(isByob: boolean): Lock {
    const lock = new Lock(this.#source, isByob);
    lock.onSettled = () => {
      if (this.#source.state === 'errored') soon(() => this.#fail(this.#source.failure));
    };
    return lock;
  }

  #fail(error: unknown): void {
    for (const branch of this.branches) branch.error(error);
    if (this.#reasons.size < 2) this.#canceled.resolve();
  }

  #pull(branch: Source): void {
    if (this.#isReading) {
      this.#pulledAgain.add(branch);
      return;
    }
    this.#isReading = true;
    const view = branch instanceof ByteSource ? branch.offer?.view : undefined;
    this.#lender = view ? (branch as ByteSource) : undefined;
    if (this.#lock.isByob !== Boolean(view)) {
      this.#lock.release();
      this.#lock = this.#acquire(Boolean(view));
    }
    if (view) (this.#source as ByteSource).readInto(view, 1, this);
    else this.#source.read(this);
  }

  #cancel(branch: Source, reason: unknown): Promise<void> {
    this.#reasons.set(branch, reason);
    if (this.#reasons.size === 2)
      this.#canceled.resolve(this.#source.cancel(this.branches.map((each) => this.#reasons.get(each))));
    return this.#canceled.promise;
  }

  onChunk(chunk: unknown): void {
    // The delay lets an error of the source reach the branches no later than a chunk that preceded it.
    soon(() => {
      this.#pulledAgain.clear();
      try {
        this.#share(chunk);
      } catch (error) {
        this.#canceled.resolve(this.#source.cancel(error));
        this.#fail(error);
        return;
      }
      this.#isReading = false;
      const next = this.branches.find((branch) => this.#pulledAgain.has(branch));
      if (next !== undefined) this.#pull(next);
    });
  }

  #share(chunk: unknown): void {
    const lender = this.#lender;
    const [first, second] = lender === this.branches[1] ? this.branches.toReversed() : this.branches;
    let copy = chunk;
    if (second.isOpen && second instanceof ByteSource) copy = first.isOpen || lender ? copyOf(chunk as View) : chunk;
    else if (second.isOpen && this.#clone) copy = this.#clone(chunk);
    if (lender === undefined) first.enqueue(chunk as never);
    else if (lender.isOpen) lender.respondWith(chunk as View);
    second.enqueue(copy as never);
  }

  onClose(view?: unknown): void {
    this.#isReading = false;
    const open = this.branches.filter((branch) => branch.isOpen);
    for (const branch of open) branch.close();
    for (const branch of open) {
      if (!(branch instanceof ByteSource) || !branch.hasTargets) continue;
      if (branch === this.#lender && view !== undefined) branch.respondWith(view as View);
      else branch.respond(0);
    }
    if (this.#reasons.size < 2) this.#canceled.resolve();
  }

  onError(): void {
    this.#isReading = false;
  }
}

/** `clone` gives the second branch its own copy of each chunk. Byte streams always do that. */
export function tee(source: Source, clone?: (chunk: unknown) => unknown): [Source, Source] {
  return new Tee(source, clone).branches;
}

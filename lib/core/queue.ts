const INITIAL_CAPACITY = 8;
const KEPT_CAPACITY = 4096;

/** A first-in, first-out ring that grows as needed. */
export class Queue<T> {
  #items: (T | undefined)[] = new Array(INITIAL_CAPACITY).fill(undefined);
  #head = 0;
  length = 0;

  push(item: T): void {
    if (this.length === this.#items.length) this.#grow();
    this.#items[(this.#head + this.length++) & (this.#items.length - 1)] = item;
  }

  /** The queue must not be empty. */
  shift(): T {
    const items = this.#items;
    const item = items[this.#head] as T;
    items[this.#head] = undefined;
    this.#head = (this.#head + 1) & (items.length - 1);
    if (--this.length === 0 && items.length > KEPT_CAPACITY) {
      this.#items = new Array(INITIAL_CAPACITY).fill(undefined);
      this.#head = 0;
    }
    return item;
  }

  /** The item `index` places from the front. */
  at(index: number): T {
    return this.#items[(this.#head + index) & (this.#items.length - 1)] as T;
  }

  #grow(): void {
    const items = new Array(this.length * 2).fill(undefined);
    for (let i = 0; i < this.length; i++) items[i] = this.at(i);
    this.#items = items;
    this.#head = 0;
  }
}

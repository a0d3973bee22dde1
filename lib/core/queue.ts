const INITIAL_CAPACITY = 8;
const KEPT_CAPACITY = 4096;
/** Shared by every queue that has yet to hold anything. */
const NO_ITEMS: undefined[] = [];

/** A first-in, first-out ring that grows as needed. */
export class Queue<T> {
  #items: (T | undefined)[] = NO_ITEMS;
  #head = 0;
  length = 0;

  push(item: T): void {
    if (this.length === this.#items.length) this.#grow();
    this.#items[(this.#head + this.length++) & (this.#items.length - 1)] = item;
  }

  unshift(item: T): void {
    if (this.length === this.#items.length) this.#grow();
    this.#head = (this.#head - 1) & (this.#items.length - 1);
    this.#items[this.#head] = item;
    this.length++;
  }

  /** The queue must not be empty. */
  shift(): T {
    const items = this.#items;
    const item = items[this.#head] as T;
    items[this.#head] = undefined;
    this.#head = (this.#head + 1) & (items.length - 1);
    if (--this.length === 0 && items.length > KEPT_CAPACITY) this.clear();
    return item;
  }

  /** The item `index` places from the front. */
  at(index: number): T {
    return this.#items[(this.#head + index) & (this.#items.length - 1)] as T;
  }

  clear(): void {
    this.#items = NO_ITEMS;
    this.#head = 0;
    this.length = 0;
  }

  toArray(): T[] {
    const items = [];
    for (let i = 0; i < this.length; i++) items.push(this.at(i));
    return items;
  }

  #grow(): void {
    const items: (T | undefined)[] = new Array(this.length * 2 || INITIAL_CAPACITY);
    for (let i = 0; i < this.length; i++) items[i] = this.at(i);
    this.#items = items;
    this.#head = 0;
  }
}

/**
 * Items by stream id. A Map under this much churn keeps replacing its table, and a replaced one that has grown old
 * keeps all later ones, and their streams, from dying young. Ids in use are close together, so most get a slot.
 */
export class StreamTable<T extends { readonly id: number }> {
  size = 0;
  #slots: (T | undefined)[] = new Array(8).fill(undefined);
  /** Those that outlived their turn at a slot. */
  readonly #displaced = new Map<number, T>();

  #slotOf(id: number): number {
    return (id >> 1) & (this.#slots.length - 1);
  }

  get(id: number): T | undefined {
    const item = this.#slots[this.#slotOf(id)];
    return item?.id === id ? item : this.#displaced.get(id);
  }

  add(item: T): void {
    if (++this.size * 2 > this.#slots.length) {
      const items = this.values();
      this.#slots = new Array(this.#slots.length * 2).fill(undefined);
      this.#displaced.clear();
      for (const each of items) this.#place(each);
    }
    this.#place(item);
  }

  #place(item: T): void {
    const slot = this.#slotOf(item.id);
    const earlier = this.#slots[slot];
    if (earlier !== undefined) this.#displaced.set(earlier.id, earlier);
    this.#slots[slot] = item;
  }

  delete(item: T): boolean {
    const slot = this.#slotOf(item.id);
    if (this.#slots[slot] === item) this.#slots[slot] = undefined;
    else if (!this.#displaced.delete(item.id)) return false;
    this.size--;
    return true;
  }

  /** Oldest first. */
  values(): T[] {
    return [...this.#displaced.values(), ...this.#slots.filter((item) => item !== undefined)].sort(
      (a, b) => a.id - b.id,
    );
  }
}

// Timers of equal duration share a ring, which is in order of expiry because each joins at the back.
// A heap orders the rings, and the loop's one libuv timer serves the earliest. So starting,
// refreshing and clearing a timer take constant time.
import { kNextTimerDue, schedule } from 'native:loop';

export interface Link {
  _idlePrev: Link | null;
  _idleNext: Link | null;
}

export class TimerList implements Link {
  _idlePrev: Link | null = this;
  _idleNext: Link | null = this;
  readonly duration: number;
  /** No later than its first timer's expiry. It is corrected only when it comes. */
  due: number;
  /** Breaks ties between equal `due`. */
  rank = nextRank++;
  position = heap.length;

  constructor(duration: number, due: number) {
    this.duration = duration;
    this.due = due;
  }
}

const byDuration = new Map<number, TimerList>();
const heap: TimerList[] = [];
let nextRank = 0;

const isBefore = (a: TimerList, b: TimerList): boolean => a.due < b.due || (a.due === b.due && a.rank < b.rank);

function swap(a: TimerList, b: TimerList): void {
  const { position } = a;
  a.position = b.position;
  b.position = position;
  heap[a.position] = a;
  heap[b.position] = b;
}

function settle(list: TimerList): void {
  while (list.position > 0 && isBefore(list, heap[(list.position - 1) >> 1]))
    swap(list, heap[(list.position - 1) >> 1]);
  for (let left = list.position * 2 + 1; left < heap.length; left = list.position * 2 + 1) {
    const child = left + 1 < heap.length && isBefore(heap[left + 1], heap[left]) ? heap[left + 1] : heap[left];
    if (!isBefore(child, list)) break;
    swap(list, child);
  }
  schedule[kNextTimerDue] = heap[0].due;
}

export function earliestList(): TimerList | undefined {
  return heap.length > 0 ? heap[0] : undefined;
}

export function* allLinked(): Generator<Link> {
  for (const list of heap)
    for (let each = list._idleNext; each !== list && each !== null; each = each._idleNext) yield each;
}

export function postpone(list: TimerList, due: number): void {
  list.due = due;
  list.rank = nextRank++;
  settle(list);
}

function drop(list: TimerList): void {
  byDuration.delete(list.duration);
  const moved = heap[heap.length - 1];
  swap(list, moved);
  heap.pop();
  if (moved !== list) settle(moved);
  else if (heap.length === 0) schedule[kNextTimerDue] = 0;
}

function detach(timer: Link): Link | null {
  const { _idlePrev: previous, _idleNext: next } = timer;
  if (previous === null || next === null) return null;
  previous._idleNext = next;
  next._idlePrev = previous;
  timer._idlePrev = timer._idleNext = null;
  return previous === next ? previous : null;
}

/** Takes a timer out of its list, if it is in one. A list that is left empty goes too. */
export function unlink(timer: Link): void {
  const emptied = detach(timer);
  if (emptied !== null) drop(emptied as TimerList);
}

/** Puts a timer at the back of the list for `duration`, moving it if it is in one. */
export function link(timer: Link, duration: number, start: number): void {
  const emptied = detach(timer) as TimerList | null;
  if (emptied !== null && emptied.duration !== duration) drop(emptied);
  let list = byDuration.get(duration);
  if (list === undefined) {
    list = new TimerList(duration, start + duration);
    byDuration.set(duration, list);
    heap.push(list);
    settle(list);
  }
  const back = list._idlePrev as Link;
  timer._idlePrev = back;
  timer._idleNext = list;
  back._idleNext = list._idlePrev = timer;
}

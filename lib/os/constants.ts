import { dlopenTable, errnoTable, kUdpReuseAddress } from 'native:os';
import { signalTable } from 'native:system';

function table(rows: [string, number][]): Record<string, number> {
  return Object.setPrototypeOf(Object.fromEntries(rows), null);
}

export const dlopen = table(dlopenTable());
export const errno = table(errnoTable());
export const signals = Object.freeze(table(signalTable()));
export const priority = table([
  ['PRIORITY_LOW', 19],
  ['PRIORITY_BELOW_NORMAL', 10],
  ['PRIORITY_NORMAL', 0],
  ['PRIORITY_ABOVE_NORMAL', -7],
  ['PRIORITY_HIGH', -14],
  ['PRIORITY_HIGHEST', -20],
]);

export const constants = { __proto__: null, UV_UDP_REUSEADDR: kUdpReuseAddress, dlopen, errno, signals, priority };

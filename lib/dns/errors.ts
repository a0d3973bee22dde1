// In the order of c-ares's statuses, which start at 1.
const NAMES = [
  'NODATA',
  'FORMERR',
  'SERVFAIL',
  'NOTFOUND',
  'NOTIMP',
  'REFUSED',
  'BADQUERY',
  'BADNAME',
  'BADFAMILY',
  'BADRESP',
  'CONNREFUSED',
  'TIMEOUT',
  'EOF',
  'FILE',
  'NOMEM',
  'DESTRUCTION',
  'BADSTR',
  'BADFLAGS',
  'NONAME',
  'BADHINTS',
  'NOTINITIALIZED',
  'LOADIPHLPAPI',
  'ADDRGETNETWORKPARAMS',
  'CANCELLED',
];

export const errorCodes = Object.fromEntries(NAMES.map((name) => [name, name === 'EOF' ? name : `E${name}`]));

/** The one status past the list that a query can end with means that there are no servers to ask. */
export const codeOfAresStatus = (status: number): string => errorCodes[NAMES[status - 1]] ?? 'ENOSERVER';

export function dnsError(code: string, syscall: string, hostname: string, errno?: number): Error {
  const error = new Error(`${syscall} ${code}${hostname ? ` ${hostname}` : ''}`);
  return Object.assign(error, { errno, code, syscall }, hostname ? { hostname } : {});
}

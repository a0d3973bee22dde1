// Whether a certificate is for a host (RFC 9525).
import type { PeerCertificate } from '../crypto/certificate-fields.ts';
import { isIP } from '../net/address.ts';
import { SocketAddress } from '../net/socket-address.ts';
import { ERR_TLS_CERT_ALTNAME_FORMAT, ERR_TLS_CERT_ALTNAME_INVALID } from './errors.ts';

type Names = Partial<Pick<PeerCertificate, 'subject' | 'subjectaltname'>>;

// Only ASCII is folded, as other letters may fold into it.
const labelsOf = (name: string): string[] =>
  name
    .replace(/\.$/, '')
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase())
    .split('.');

function matches(host: string[], pattern: string): boolean {
  const [first, ...rest] = labelsOf(pattern);
  if (!/^[!-\x7f]+$/.test(pattern) || first === '' || rest.includes('')) return false;
  if (host.length !== rest.length + 1 || rest.some((label, i) => label !== host[i + 1])) return false;
  if (!first.includes('*') || first.includes('xn--')) return first === host[0];
  const [prefix, suffix, more] = first.split('*');
  if (more !== undefined || rest.length < 2 || prefix.length + suffix.length > host[0].length) return false;
  return host[0].startsWith(prefix) && host[0].endsWith(suffix);
}

/** The values of one kind. A value that holds a separator is a JSON string. */
function alternatives(list: string | undefined, kind: string): string[] {
  const entries = list?.match(/(?:"(?:[^"\\]|\\.)*"|[^,]|,(?! ))+/g) ?? [];
  return entries
    .map((entry) => entry.trimStart())
    .filter((entry) => entry.startsWith(`${kind}:`))
    .map((entry) => unquote(entry.slice(kind.length + 1)));
}

function unquote(value: string): string {
  try {
    return value.startsWith('"') ? JSON.parse(value) : value;
  } catch {
    throw ERR_TLS_CERT_ALTNAME_FORMAT();
  }
}

const canonical = (address: string): string =>
  isIP(address) === 6 ? new SocketAddress({ address, family: 'ipv6' }).address : address;

function findMismatch(host: string, { subject, subjectaltname }: Names): string | undefined {
  if (isIP(host)) {
    const addresses = alternatives(subjectaltname, 'IP Address').filter(isIP).map(canonical);
    if (addresses.includes(canonical(host))) return undefined;
    return `IP: ${host} is not in the cert's list: ${addresses.join(', ')}`;
  }
  const listed = alternatives(subjectaltname, 'DNS');
  const patterns = listed.length > 0 ? listed : [subject?.CN || []].flat();
  if (patterns.length === 0) return 'Cert does not contain a DNS name';
  const labels = labelsOf(host);
  if (patterns.some((pattern) => matches(labels, pattern))) return undefined;
  if (listed.length > 0) return `Host: ${host}. is not in the cert's altnames: ${subjectaltname}`;
  return `Host: ${host}. is not cert's CN: ${subject?.CN}`;
}

export function checkServerIdentity(hostname: string, cert: Names): Error | undefined {
  const host = `${hostname}`.replace(/\.$/, '');
  const reason = findMismatch(host, cert);
  return reason === undefined ? undefined : Object.assign(ERR_TLS_CERT_ALTNAME_INVALID(reason), { reason, host, cert });
}

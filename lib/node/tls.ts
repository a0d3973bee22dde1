import { compressionAlgorithms, tlsCipherNames } from 'native:tls_context';
import { convertALPNProtocols } from '../tls/alpn.ts';
import { getCACertificates, setDefaultCACertificates } from '../tls/authorities.ts';
import { connect } from '../tls/connect.ts';
import { SecureContext } from '../tls/context.ts';
import { tls } from '../tls/defaults.ts';
import { Server } from '../tls/server.ts';
import { TLSSocket } from '../tls/socket.ts';

Object.defineProperty(tls, 'rootCertificates', { get: () => getCACertificates('bundled'), enumerable: true });

export default Object.assign(tls, {
  getCiphers: (): string[] => [...new Set(tlsCipherNames().map((name) => name.toLowerCase()))].sort(),
  getCertificateCompressionAlgorithms: (): string[] => compressionAlgorithms().map(([name]) => name),
  getCACertificates,
  setDefaultCACertificates,
  convertALPNProtocols,
  SecureContext,
  TLSSocket,
  Server,
  createServer: function createServer(...args: ConstructorParameters<typeof Server>): Server {
    return new Server(...args);
  },
  connect,
});

import { bufferOver } from '../buffer/buffer.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { Agent as HttpAgent, type AgentOptions as HttpAgentOptions, kProxy } from '../http/agent.ts';
import type { SocketCallback } from '../http/client-options.ts';
import tls from '../node/tls.ts';
import type { TlsConnectOptions } from '../tls/connect.ts';
import type { TLSSocket } from '../tls/socket.ts';

export type AgentOptions = HttpAgentOptions &
  Omit<TlsConnectOptions, keyof HttpAgentOptions> & { maxCachedSessions?: number; _agentKey?: string };

const kSessions = Symbol('sessions');
const identities = new WeakMap<object, number>();
let lastIdentity = 0;

/** An option as text that differs whenever its meaning does. */
function spell(value: unknown): string {
  if (Object(value) !== value) return `${value ?? ''}`;
  if (ArrayBuffer.isView(value)) return bufferOver(value.buffer, value.byteOffset, value.byteLength).toString('latin1');
  if (Array.isArray(value)) return value.map(spell).join();
  const { pem, buf, passphrase } = value as Record<string, unknown>;
  if (pem ?? buf) return spell([pem ?? buf, passphrase]);
  if (!identities.has(value as object)) identities.set(value as object, ++lastIdentity);
  return `#${identities.get(value as object)}`;
}

/** Connections are shared only between requests that would have made the same one. */
function securityName(options: AgentOptions): string {
  const { ca, cert, clientCertEngine, ciphers, key, pfx, rejectUnauthorized, servername, host, sigalgs } = options;
  const { minVersion, maxVersion, secureProtocol, crl, honorCipherOrder, ecdhCurve, dhparam, secureOptions } = options;
  const usual = [
    ...[ca, cert, clientCertEngine, ciphers, key, pfx, rejectUnauthorized, servername === host ? '' : servername],
    ...[minVersion, maxVersion, secureProtocol, crl, honorCipherOrder, ecdhCurve, dhparam, secureOptions],
    ...[options.sessionIdContext, sigalgs && JSON.stringify(sigalgs)],
    ...[options.privateKeyIdentifier, options.privateKeyEngine],
  ];
  const rare = [
    options.secureContext,
    options.checkServerIdentity,
    options.pskCallback,
    options.allowPartialTrustChain,
  ];
  return (rare.some(Boolean) ? [...usual, ...rare] : usual).map(spell).join(':');
}

function secure(agent: Agent, options: AgentOptions): TLSSocket {
  const name = options._agentKey;
  const socket = tls.connect({ session: name && agent._getSession(name), ...options });
  if (name === undefined) return socket;
  socket.on('session', (session: Uint8Array) => agent._cacheSession(name, session));
  socket.once('close', (hadError: boolean) => hadError && agent._evictSession(name));
  return socket;
}

type Target = [port?: number | AgentOptions, host?: string | AgentOptions, options?: AgentOptions];

export const Agent = legacyConstructor(
  class Agent extends HttpAgent {
    declare maxCachedSessions: number;
    /** Oldest first. */
    declare [kSessions]: Map<string, Uint8Array>;

    static override construct(self: Agent, options?: AgentOptions): void {
      HttpAgent.call(self, {
        ...options,
        defaultPort: options?.defaultPort ?? 443,
        protocol: options?.protocol ?? 'https:',
      });
      self.maxCachedSessions = options?.maxCachedSessions ?? 100;
      self[kSessions] = new Map();
    }

    override createConnection(...args: unknown[]): TLSSocket | undefined {
      const [port, host] = args as Target;
      const callback = args.find((argument) => typeof argument === 'function') as SocketCallback | undefined;
      const options: AgentOptions = {
        ...args.find((argument) => typeof argument === 'object' && argument !== null),
        ...(typeof port === 'number' && { port }),
        ...(typeof host === 'string' && { host }),
      };
      const proxy = this[kProxy];
      if (!proxy?.serves(options) || !callback) return secure(this, options);
      proxy.openTunnel(options, (failure, socket) => {
        let secured: TLSSocket;
        try {
          if (failure) throw failure;
          secured = secure(this, { ...options, socket });
        } catch (error) {
          socket?.destroy();
          callback(error as Error);
          return;
        }
        callback(null, secured);
      });
      return undefined;
    }

    override getName(options: AgentOptions = {}): string {
      return `${super.getName(options)}:${securityName(options)}`;
    }

    _getSession(name: string): Uint8Array | undefined {
      return this[kSessions].get(name);
    }

    _cacheSession(name: string, session: Uint8Array): void {
      const sessions = this[kSessions].set(name, session);
      if (sessions.size > this.maxCachedSessions) sessions.delete(sessions.keys().next().value as string);
    }

    _evictSession(name: string): void {
      this[kSessions].delete(name);
    }
  },
);
export type Agent = InstanceType<typeof Agent>;

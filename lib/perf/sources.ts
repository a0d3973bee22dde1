// The entries that the runtime makes of its own work, only while someone observes their type.
import { load } from 'eddy:library';
import { hooks, now, watchCollections } from 'native:timing';
import { channel, type Subscriber } from '../diagnostics/channel.ts';
import type { ClientRequest } from '../http/client.ts';
import type { IncomingMessage } from '../http/incoming.ts';
import type { ServerResponse } from '../http/response.ts';
import type { Socket } from '../net/socket.ts';
import { PerformanceNodeEntry } from './entry.ts';
import { publishEntry } from './timeline.ts';

type Served = { request: IncomingMessage; response: ServerResponse };
type Asked = { request: ClientRequest; response: IncomingMessage };

const startTimes = new WeakMap<object, number>();

function begin({ request }: { request: object }): void {
  startTimes.set(request, now());
}

function finish(subject: object, name: string, type: string, detail: object): void {
  const start = startTimes.get(subject);
  if (start !== undefined) publishEntry(new PerformanceNodeEntry(name, type, start, now() - start, detail));
}

const LISTENERS: Record<string, Record<string, (message: never) => void> | undefined> = {
  http: {
    'http.server.request.start': begin,
    'http.client.request.created': begin,
    'http.server.response.finish'({ request, response }: Served): void {
      const { method, url, headers } = request;
      const { statusCode, statusMessage } = response;
      const res = { statusCode, statusMessage, headers: response.getHeaders() };
      finish(request, 'HttpRequest', 'http', { req: { method, url, headers }, res });
    },
    'http.client.response.finish'({ request, response }: Asked): void {
      const { statusCode, statusMessage, headers } = response;
      const url = `${request.protocol}//${request.getHeader('host') ?? request.host}${request.path}`;
      const req = { method: request.method, url, headers: request.getHeaders() };
      finish(request, 'HttpClient', 'http', { req, res: { statusCode, statusMessage, headers } });
    },
  },
  dns: {
    'eddy:dns.start': begin,
    'eddy:dns.end'({ request, name, detail }: { request: object; name: string; detail: object }): void {
      finish(request, name, 'dns', detail);
    },
  },
  net: {
    'net.client.socket'({ socket }: { socket: Socket }): void {
      begin({ request: socket });
      socket.once('connect', () => {
        if (socket.remotePort)
          finish(socket, 'connect', 'net', { host: socket.remoteAddress, port: socket.remotePort });
      });
    },
  },
};

hooks.onCollections = (collections) => {
  for (const { startTime, duration, kind, flags } of collections) {
    publishEntry(new PerformanceNodeEntry('gc', 'gc', startTime, duration, { kind, flags }));
  }
};

export function setRecording(type: string, wanted: boolean): void {
  if (type === 'gc') watchCollections(wanted);
  if (type === 'http2') load('http2/timing').recording.isOn = wanted;
  for (const [name, listener] of Object.entries(LISTENERS[type] ?? {})) {
    channel(name)[wanted ? 'subscribe' : 'unsubscribe'](listener as unknown as Subscriber);
  }
}

// `inspector.Network`: lets a program report its requests to the Network panel.
import { broadcast } from 'native:inspector';
import { validateObject } from '../core/validate.ts';

const EVENTS = [
  'requestWillBeSent',
  'responseReceived',
  'loadingFinished',
  'loadingFailed',
  'dataSent',
  'dataReceived',
  'webSocketCreated',
  'webSocketClosed',
  'webSocketHandshakeResponseReceived',
];

const sender =
  (event: string) =>
  (params: object = {}) => {
    validateObject(params, 'params');
    broadcast('Network', JSON.stringify({ method: `Network.${event}`, params }));
  };

export const Network = Object.fromEntries(EVENTS.map((event) => [event, sender(event)]));

import {
  Channel,
  collectableChannel as channel,
  hasSubscribers,
  type Subscriber,
  tracingChannel,
} from '../diagnostics/channel.ts';
import { BoundedChannel } from '../diagnostics/tracing.ts';

export default {
  channel,
  hasSubscribers,
  subscribe: (name: string | symbol, subscriber: Subscriber): void => channel(name).subscribe(subscriber),
  unsubscribe: (name: string | symbol, subscriber: Subscriber): boolean => channel(name).unsubscribe(subscriber),
  tracingChannel,
  boundedChannel: (source: ConstructorParameters<typeof BoundedChannel>[0]) => new BoundedChannel(source),
  Channel,
  BoundedChannel,
};

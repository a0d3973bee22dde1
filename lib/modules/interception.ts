// Where hooks and tracing attach to the loaders. Each slot is empty until the program asks for it.
import { load } from 'eddy:library';
import { channel } from '../diagnostics/channel.ts';
import type { TracingChannel } from '../diagnostics/tracing.ts';
import type { LoadContext, Loaded, ResolveContext, Resolved } from './esm/types.ts';

export type Later<T> = T | Promise<T>;

/** The hooks of `module.register`. They answer at once if `mustBlock` is set. */
export interface AsyncHooks {
  resolve(specifier: string, context: ResolveContext, mustBlock: boolean): Later<Resolved>;
  load(url: string, context: LoadContext, mustBlock: boolean): Later<Loaded>;
  register(specifier: string, parentURL: string, data: unknown, transferList?: unknown[]): Later<void>;
}

export const interception: {
  hasSyncHooks: boolean;
  asyncHooks: AsyncHooks | undefined;
  /** Told of each file that is loaded, for --watch. */
  onFile: ((path: string) => void) | undefined;
} = { hasSyncHooks: false, asyncHooks: undefined, onFile: undefined };

/** Returns a function that gives the tracing channel while anyone listens to it. */
export function tracerOf(name: string): () => TracingChannel | undefined {
  const channels = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'].map((event) =>
    channel(`tracing:${name}:${event}`),
  );
  return () => {
    for (let i = 0; i < channels.length; i++) {
      if (channels[i].hasSubscribers) return new (load('diagnostics/tracing').TracingChannel)(name);
    }
    return undefined;
  };
}

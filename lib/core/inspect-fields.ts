import { load } from 'eddy:library';

export interface InspectDepth {
  depth?: number | null;
}

/** For the custom `inspect` of a web class, whose state is behind getters: `Name { fields }`. */
export function inspectFields(name: string, fields: object, depth: number, options: InspectDepth = {}): string {
  if (depth < 0) return `[${name}]`;
  const inner = { ...options, depth: typeof options.depth === 'number' ? options.depth - 1 : null };
  return `${name} ${load('util/inspect').inspect(fields, inner)}`;
}

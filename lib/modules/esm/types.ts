// What passes between the steps of loading, and so between hooks.

export type Attributes = Record<string, string>;
export type Source = string | ArrayBufferLike | ArrayBufferView;

export interface ResolveContext {
  conditions: string[];
  importAttributes: Attributes | undefined;
  parentURL: string | undefined;
}

export interface Resolved {
  url: string;
  format?: string | null;
  importAttributes?: Attributes;
  shortCircuit?: boolean;
}

export interface LoadContext {
  conditions?: string[];
  format: string | null | undefined;
  importAttributes: Attributes | undefined;
  source?: Source | null;
}

export interface Loaded {
  format: string | null | undefined;
  source?: Source | null;
  responseURL?: string;
  shortCircuit?: boolean;
}

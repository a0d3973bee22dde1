import { ERR_NOT_IMPLEMENTED } from '../core/errors.ts';

export interface AbortSignal {
  readonly aborted: boolean;
  readonly reason: unknown;
}

export function addAbortListener(_signal: AbortSignal, _listener: () => void): Disposable {
  throw ERR_NOT_IMPLEMENTED('AbortSignal');
}

import { webInterface } from '../core/properties.ts';
import { defineCloneable } from '../worker/transferable.ts';

/** Web IDL's legacy codes, from 1: the name of the constant, and the name of the error if one has the code. */
const LEGACY_CODES = [
  ['INDEX_SIZE_ERR', 'IndexSizeError'],
  ['DOMSTRING_SIZE_ERR'],
  ['HIERARCHY_REQUEST_ERR', 'HierarchyRequestError'],
  ['WRONG_DOCUMENT_ERR', 'WrongDocumentError'],
  ['INVALID_CHARACTER_ERR', 'InvalidCharacterError'],
  ['NO_DATA_ALLOWED_ERR'],
  ['NO_MODIFICATION_ALLOWED_ERR', 'NoModificationAllowedError'],
  ['NOT_FOUND_ERR', 'NotFoundError'],
  ['NOT_SUPPORTED_ERR', 'NotSupportedError'],
  ['INUSE_ATTRIBUTE_ERR', 'InUseAttributeError'],
  ['INVALID_STATE_ERR', 'InvalidStateError'],
  ['SYNTAX_ERR', 'SyntaxError'],
  ['INVALID_MODIFICATION_ERR', 'InvalidModificationError'],
  ['NAMESPACE_ERR', 'NamespaceError'],
  ['INVALID_ACCESS_ERR', 'InvalidAccessError'],
  ['VALIDATION_ERR'],
  ['TYPE_MISMATCH_ERR', 'TypeMismatchError'],
  ['SECURITY_ERR', 'SecurityError'],
  ['NETWORK_ERR', 'NetworkError'],
  ['ABORT_ERR', 'AbortError'],
  ['URL_MISMATCH_ERR', 'URLMismatchError'],
  ['QUOTA_EXCEEDED_ERR', 'QuotaExceededError'],
  ['TIMEOUT_ERR', 'TimeoutError'],
  ['INVALID_NODE_TYPE_ERR', 'InvalidNodeTypeError'],
  ['DATA_CLONE_ERR', 'DataCloneError'],
];

const invalidThis = (type: string): Error =>
  Object.assign(new TypeError(`Value of "this" must be ${type}`), { code: 'ERR_INVALID_THIS' });

export class DOMException extends Error {
  readonly #message: string;
  readonly #name: string;

  constructor(message: unknown = '', options: string | { name?: string; cause?: unknown } = 'Error') {
    const hasOptions = typeof options === 'object' && options !== null;
    super(undefined, hasOptions ? options : undefined);
    this.#message = `${message}`;
    this.#name = `${hasOptions ? (options.name ?? 'Error') : options}`;
    // The header of the stack is made of the name and the message, which are known only now.
    Error.captureStackTrace(this, new.target);
  }

  static #checked(self: DOMException): DOMException {
    if (!(#name in Object(self))) throw invalidThis('DOMException');
    return self;
  }

  override get name(): string {
    return DOMException.#checked(this).#name;
  }

  override get message(): string {
    return DOMException.#checked(this).#message;
  }

  get code(): number {
    const own = DOMException.#checked(this).#name;
    return LEGACY_CODES.findIndex(([, name]) => name === own) + 1;
  }
}

interface Quota {
  quota?: number | null;
  requested?: number | null;
}

function readAmount(value: unknown, name: string): number | null {
  if (value === undefined || value === null) return null;
  const amount = Number(value);
  if (!Number.isFinite(amount)) throw new TypeError(`Cannot convert options.${name} to a double`);
  if (amount < 0) throw new RangeError(`options.${name} must not be negative`);
  return amount;
}

export class QuotaExceededError extends DOMException {
  readonly #quota: number | null;
  readonly #requested: number | null;

  constructor(message: unknown = '', options: Quota | null = null) {
    super(message, 'QuotaExceededError');
    this.#quota = readAmount(options?.quota, 'quota');
    this.#requested = readAmount(options?.requested, 'requested');
    if (this.#quota !== null && this.#requested !== null && this.#requested < this.#quota) {
      throw new RangeError('options.requested must not be less than options.quota');
    }
  }

  get quota(): number | null {
    return this.#quota;
  }

  get requested(): number | null {
    return this.#requested;
  }
}

webInterface(DOMException);
webInterface(QuotaExceededError);
for (const [index, [constant]] of LEGACY_CODES.entries()) {
  for (const holder of [DOMException, DOMException.prototype]) {
    Object.defineProperty(holder, constant, { value: index + 1, enumerable: true });
  }
}

defineCloneable(DOMException, 'events/dom-exception', {
  pack: ({ message, name, stack, cause }) => ({
    message,
    stack,
    options: cause === undefined ? name : { name, cause },
  }),
  unpack: ({ message, options, stack }) => Object.assign(new DOMException(message, options), { stack }),
});
defineCloneable(QuotaExceededError, 'events/dom-exception', {
  pack: ({ message, quota, requested, stack }) => ({ message, quota, requested, stack }),
  unpack: (data) => Object.assign(new QuotaExceededError(data.message, data), { stack: data.stack }),
});

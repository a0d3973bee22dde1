// The SubtleCrypto interface: it converts arguments, and leaves the rest to operations.ts.
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } from '../../core/errors.ts';
import { webInterface } from '../../core/properties.ts';
import { missingArguments } from './errors.ts';
import { bytes, type Converter, format, identifier, isObject, jwk, key, long, text, usages } from './idl.ts';
import { exportKey, type Grant, generate, importBytes, importJwk, recipeFor } from './keys.ts';
import * as operations from './operations.ts';
import { supports } from './supports.ts';

const ORDINALS = ['1st', '2nd', '3rd', '4th', '5th', '6th', '7th'];

type Converted<C extends Converter<unknown>[]> = { [K in keyof C]: ReturnType<C[K]> };

/** Checks the number of a method's arguments, and converts them. */
function reader<const C extends Converter<unknown>[]>(method: string, converters: C, required = converters.length) {
  const prefix = `Failed to execute '${method}' on 'SubtleCrypto': `;
  const places = converters.map((_, index) => `${prefix}${ORDINALS[index]} argument`);
  return (args: unknown[]): Converted<C> => {
    if (args.length < required) {
      throw missingArguments(`${prefix}${required} arguments required, but only ${args.length} present.`);
    }
    return converters.map((convert, index) => convert(args[index], places[index])) as Converted<C>;
  };
}

export class SubtleCrypto {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  static supports(...args: unknown[]): boolean {
    // biome-ignore lint/complexity/noThisInStatic: the receiver is what is checked.
    if (SubtleCrypto !== (this as unknown)) throw ERR_INVALID_THIS('SubtleCrypto constructor');
    return supports(...readQuestion(args));
  }
}

export const subtle: SubtleCrypto = Object.create(SubtleCrypto.prototype);

const optionalLength: Converter<number | null> = (value, where) =>
  value === undefined || value === null ? null : long(value, where);

const lengthOrAlgorithm = (value: unknown, where: string) =>
  isObject(value) || typeof value === 'string' ? value : optionalLength(value, where);

const readQuestion = reader('supports', [text, identifier, lengthOrAlgorithm], 2);

function defineMethod<const C extends Converter<unknown>[]>(
  name: string,
  converters: C,
  run: (...args: Converted<C>) => unknown,
  required = converters.length,
): void {
  const read = reader(name, converters, required);
  const { [name]: method } = {
    [name](this: unknown, ...args: unknown[]): Promise<unknown> {
      try {
        if (this !== subtle) throw ERR_INVALID_THIS('SubtleCrypto');
        return Promise.resolve(run(...read(args)));
      } catch (error) {
        return Promise.reject(error);
      }
    },
  };
  Object.defineProperty(method, 'length', { value: required });
  Object.defineProperty(SubtleCrypto.prototype, name, { value: method, writable: true, configurable: true });
}

const flag: Converter<boolean> = (value) => !!value;
const grant = (extractable: boolean, granted: string[]): Grant => ({ extractable, usages: granted });
/** Its conversion depends on the format. */
const keyData = (value: unknown, where: string) => ({ value, where });

defineMethod('encrypt', [identifier, key, bytes], (...args) => operations.transform('encrypt', ...args));
defineMethod('decrypt', [identifier, key, bytes], (...args) => operations.transform('decrypt', ...args));
defineMethod('sign', [identifier, key, bytes], operations.sign);
defineMethod('verify', [identifier, key, bytes, bytes], operations.verify);
defineMethod('digest', [identifier, bytes], (algorithm, data) => operations.digestFor(algorithm).run(data));
defineMethod('generateKey', [identifier, flag, usages], (algorithm, ...rights) =>
  generate(recipeFor(algorithm, 'forGenerating'), grant(...rights)),
);
defineMethod('deriveKey', [identifier, key, identifier, flag, usages], (algorithm, base, wanted, ...rights) =>
  operations.deriveKey(algorithm, base, wanted, grant(...rights)),
);
defineMethod('deriveBits', [identifier, key, optionalLength], operations.deriveBits, 2);
defineMethod(
  'importKey',
  [format, keyData, identifier, flag, usages],
  (form, { value, where }, algorithm, ...rights) => {
    if (form === 'jwk') {
      const fields = jwk(value, where);
      return importJwk(recipeFor(algorithm, 'forImporting'), fields, grant(...rights));
    }
    const data = bytes(value, where);
    return importBytes(recipeFor(algorithm, 'forImporting'), form, data, grant(...rights));
  },
);
defineMethod('exportKey', [format, key], exportKey);
defineMethod('wrapKey', [format, key, key, identifier], operations.wrapKey);
defineMethod(
  'unwrapKey',
  [format, bytes, key, identifier, identifier, flag, usages],
  (form, wrapped, wrapper, algorithm, wanted, ...rights) =>
    operations.unwrapKey(form, wrapped, wrapper, algorithm, wanted, grant(...rights)),
);
defineMethod('getPublicKey', [key, usages], operations.getPublicKey);
defineMethod('encapsulateBits', [identifier, key], operations.encapsulate);
defineMethod('encapsulateKey', [identifier, key, identifier, flag, usages], (algorithm, peer, wanted, ...rights) =>
  operations.encapsulateKey(algorithm, peer, wanted, grant(...rights)),
);
defineMethod('decapsulateBits', [identifier, key, bytes], operations.decapsulate);
defineMethod(
  'decapsulateKey',
  [identifier, key, bytes, identifier, flag, usages],
  (algorithm, own, ciphertext, wanted, ...rights) =>
    operations.decapsulateKey(algorithm, own, ciphertext, wanted, grant(...rights)),
);
webInterface(SubtleCrypto);

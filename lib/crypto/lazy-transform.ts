import { legacyConstructor } from '../core/legacy.ts';
import { Transform, type TransformOptions } from '../stream/transform.ts';

export type { TransformOptions };
export type Done = (error?: Error | null) => void;

/** Most hashes and ciphers are never used as streams, so each becomes one when its state is first needed. */
export const LazyTransform = legacyConstructor(
  class LazyTransform extends Transform {
    declare _options: TransformOptions | undefined;

    static override construct(self: LazyTransform, options?: TransformOptions): void {
      self._options = options;
    }
  },
);

for (const key of ['_readableState', '_writableState'] as const) {
  Object.defineProperty(LazyTransform.prototype, key, {
    get(this: InstanceType<typeof LazyTransform>) {
      Transform.call(this, { ...this._options, decodeStrings: false });
      return this[key];
    },
    set(this: object, value: unknown) {
      Object.defineProperty(this, key, { value, enumerable: true, configurable: true, writable: true });
    },
    enumerable: true,
    configurable: true,
  });
}

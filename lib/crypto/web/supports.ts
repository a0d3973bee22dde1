// `SubtleCrypto.supports`: an operation is supported if its parameters pass the checks that need no key.
import { unrecognized } from './algorithm.ts';
import { recipeFor } from './keys.ts';
import { cipherFor, derivationFor, digestFor, kemFor, lengthFor, signatureFor } from './operations.ts';
import { findAlgorithm, type Identifier } from './registry.ts';

type Extra = Identifier | number | null;

function checkExport(identifier: Identifier, mustBePair = false): void {
  const { keys } = findAlgorithm(identifier);
  if (keys === undefined || keys.isSource || (mustBePair && keys.kind === 'secret')) throw unrecognized();
}

function rehearse(operation: string, algorithm: Identifier, extra: Extra): unknown {
  const other = typeof extra === 'number' || extra === null ? undefined : extra;
  switch (operation) {
    case 'digest':
      return digestFor(algorithm);
    case 'sign':
    case 'verify':
      return signatureFor(algorithm);
    case 'encrypt':
    case 'decrypt':
      return cipherFor(algorithm, operation);
    case 'wrapKey':
      return [cipherFor(algorithm, operation), other && checkExport(other)];
    case 'unwrapKey':
      return [cipherFor(algorithm, operation), other && recipeFor(other, 'forImporting')];
    case 'generateKey':
      return recipeFor(algorithm, 'forGenerating');
    case 'importKey':
      return recipeFor(algorithm, 'forImporting');
    case 'exportKey':
    case 'getPublicKey':
      return checkExport(algorithm, operation === 'getPublicKey');
    case 'deriveBits':
      return derivationFor(algorithm)[1].check?.(typeof extra === 'number' ? extra : null);
    case 'deriveKey':
      return derivationFor(algorithm)[1].check?.(lengthFor(other ?? ''));
    case 'encapsulateBits':
    case 'decapsulateBits':
      return kemFor(algorithm);
    case 'encapsulateKey':
    case 'decapsulateKey': {
      const { rules, maker } = recipeFor(other ?? '', 'forImporting');
      if (rules.kind !== 'secret') throw unrecognized();
      return [kemFor(algorithm), maker.describe({ type: 'secret', bytes: new Uint8Array(32) })];
    }
    default:
      throw unrecognized();
  }
}

export function supports(operation: string, algorithm: Identifier, extra: Extra): boolean {
  try {
    rehearse(operation, algorithm, extra);
    return true;
  } catch {
    return false;
  }
}

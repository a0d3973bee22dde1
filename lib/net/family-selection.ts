// The defaults for Happy Eyeballs, by which a connection tries a name's addresses in turn.
import { hasOption, optionValue } from 'native:engine';
import { validateBoolean, validateInt32 } from '../core/validate.ts';

const SHORTEST_ATTEMPT = 10;

let isOn = !hasOption('--no-network-family-autoselection');
let attemptTimeout = Math.max(
  Number(optionValue('--network-family-autoselection-attempt-timeout') ?? 500) || 0,
  SHORTEST_ATTEMPT,
);

export function toAttemptTimeout(value: unknown, name: string): number {
  validateInt32(value, name, 1);
  return Math.max(value, SHORTEST_ATTEMPT);
}

export const familySelection = {
  getDefaultAutoSelectFamily: (): boolean => isOn,
  setDefaultAutoSelectFamily(value: boolean): void {
    validateBoolean(value, 'value');
    isOn = value;
  },
  getDefaultAutoSelectFamilyAttemptTimeout: (): number => attemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout(value: number): void {
    attemptTimeout = toAttemptTimeout(value, 'value');
  },
};

import { load } from 'eddy:library';
import { descriptorKind } from 'native:descriptor';
import { defineLazy } from '../core/properties.ts';

function isatty(fd: unknown): boolean {
  return typeof fd === 'number' && fd >>> 0 === fd && fd < 2 ** 31 && descriptorKind(fd) === 'TTY';
}

export default defineLazy(
  { isatty },
  { ReadStream: () => load('tty/streams').ReadStream, WriteStream: () => load('tty/streams').WriteStream },
);

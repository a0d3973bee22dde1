import { load } from 'eddy:library';
import { process } from '../process/process.ts';

declare module '../process/process.ts' {
  interface Process {
    dlopen(module: { exports: object }, filename: string, flags?: number): void;
  }
}

process.dlopen = (module, filename, flags) => load('napi/addon').dlopen(module, filename, flags);

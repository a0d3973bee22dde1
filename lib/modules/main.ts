import { load } from 'eddy:library';
import { compileFile } from 'native:modules';
import { process } from '../process/process.ts';

const require = (name: string): unknown => load(`node/${name.replace(/^node:/, '')}` as 'node/timers').default;

export function runMain(): void {
  compileFile(process.argv[1])(require);
}

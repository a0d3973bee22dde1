// Where in the program something happens.
import { load } from 'eddy:library';
import { currentStack } from 'native:vitals';

export interface Frame {
  name: string;
  file: string;
  line: number;
}

export const isProgram = ({ file }: Frame): boolean => file !== '' && !file.startsWith('node:');

/** The innermost frame first, without the doctor's own. */
export const captureStack = (): Frame[] =>
  currentStack().filter(({ file }) => !/^node:internal\/(doctor|diagnostics\/setup)/.test(file));

const pathOf = (file: string): string => (file.startsWith('file://') ? load('url/file-url').fileURLToPath(file) : file);

export const locate = ({ file, line }: Frame): string => `${pathOf(file)}:${line}`;

export const describeFrame = (frame: Frame): string =>
  frame.file === '' ? frame.name : frame.name === '' ? locate(frame) : `${frame.name} (${locate(frame)})`;

export function sourceLine({ file, line }: Frame): string {
  const LONGEST = 120;
  try {
    const text = load('node/fs').default.readFileSync(pathOf(file), 'utf8') as string;
    return (text.split('\n', line)[line - 1] ?? '').trim().slice(0, LONGEST);
  } catch {
    return ''; // Code from `eval`, say.
  }
}

/** Where each handle and timer was made. Filled only under --doctor. */
export const origins = new WeakMap<object, Frame>();

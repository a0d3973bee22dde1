// The stack as data.
import { load } from 'eddy:library';
import { stackFrames } from 'native:introspect';
import { validateBoolean, validateInteger, validateObject } from '../core/validate.ts';
import { settings } from '../modules/settings.ts';

type Frame = ReturnType<typeof stackFrames>[number];

const DEFAULT_FRAME_COUNT = 10;
const MOST_FRAMES = 200;

/** Where a frame is in the original source, if its code has a source map. */
export function originalFrame(frame: Frame, isWanted = settings.sourceMaps.enabled): Frame {
  const map = isWanted ? load('source-map/registry').findSourceMap(frame.scriptName) : undefined;
  const {
    originalSource,
    originalLine = 0,
    originalColumn = 0,
  } = map?.findEntry(frame.lineNumber - 1, frame.column - 1) ?? {};
  if (originalSource === undefined) return frame;
  const column = originalColumn + 1;
  return { ...frame, scriptName: originalSource, lineNumber: originalLine + 1, column, columnNumber: column };
}

export function getCallSites(...args: unknown[]): Frame[] {
  const onlyOptions = typeof args[0] === 'object' && args[1] === undefined;
  const [count = DEFAULT_FRAME_COUNT, options = {}] = onlyOptions ? [undefined, args[0]] : args;
  validateObject(options, 'options');
  const { sourceMap } = options as { sourceMap?: unknown };
  if (sourceMap !== undefined) validateBoolean(sourceMap, 'options.sourceMap');
  validateInteger(count, 'frameCount', 1, MOST_FRAMES);
  return stackFrames(1, count).map((frame) => Object.assign(Object.create(null), originalFrame(frame, sourceMap)));
}

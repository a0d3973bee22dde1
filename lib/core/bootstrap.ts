// Runs once, at build time. What it loads is the snapshot; every other file loads on first use.
import { compile, ids, loadNative } from 'native:library';

const loaded = new Map<string, object>([['eddy:library', { load, libraryIds: ids, setCompiler }]]);
let compileFile = compile;

function setCompiler(replacement: typeof compile): void {
  compileFile = replacement;
}

// A load leaves no mark until it is done, so one that a timeout or Ctrl+C cuts short can be made again.
function load(id: string): object {
  let exports = loaded.get(id);
  if (exports !== undefined) return exports;
  exports = id.startsWith('native:') ? loadNative(id) : compileFile(id)(load);
  loaded.set(id, exports);
  return exports;
}

// An area's setup.ts defines its globals and hooks.
for (const id of ids) if (id.endsWith('/setup')) load(id);

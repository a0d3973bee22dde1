// Runs once, at build time. What it loads is the snapshot; every other file loads on first use.
import { compile, ids, loadNative } from 'native:library';

const loaded = new Map<string, object | undefined>([['eddy:library', { load, libraryIds: ids, setCompiler }]]);
let compileFile = compile;

function setCompiler(replacement: typeof compile): void {
  compileFile = replacement;
}

function load(id: string): object {
  let exports = loaded.get(id);
  if (exports !== undefined) return exports;
  if (loaded.has(id)) throw new Error(`lib/${id}.ts was loaded while it was still loading`);
  loaded.set(id, undefined);
  try {
    exports = id.startsWith('native:') ? loadNative(id) : compileFile(id)(load);
  } finally {
    loaded.delete(id);
  }
  loaded.set(id, exports);
  return exports;
}

// An area's setup.ts defines its globals and hooks.
for (const id of ids) if (id.endsWith('/setup')) load(id);

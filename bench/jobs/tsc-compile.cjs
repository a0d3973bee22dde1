// Loads the TypeScript compiler, and checks a small program against the standard library.
const assert = require('node:assert');
const file = `${require('../support/scratch.cjs').folder}/main.ts`;
require('node:fs').writeFileSync(file, 'const sizes: string[] = ["a"].map((name) => name.length);\n');
require('./measure.cjs')(() => {
  const ts = require('typescript');
  assert.strictEqual(
    ts.getPreEmitDiagnostics(ts.createProgram([file], { strict: true, noEmit: true, types: [] })).length,
    1,
  );
  return 1;
});

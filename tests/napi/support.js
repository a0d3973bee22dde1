const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const prefix = process.env.EDDY_PREFIX; // Set by ./dev.
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'eddy-addons-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

const runTool = (name, args) =>
  execFileSync(`${prefix}/bin/x86_64-conda-linux-gnu-${name}`, args, { encoding: 'utf8', maxBuffer: Infinity });

/** Compiles fixtures/NAME.c, and returns the addon's path. */
function buildAddon(name) {
  const addon = `${folder}/${name}.node`;
  runTool('gcc', ['-shared', '-fPIC', `-I${prefix}/include/node`, `${__dirname}/fixtures/${name}.c`, '-o', addon]);
  return addon;
}

module.exports = { buildAddon, runTool, prefix };

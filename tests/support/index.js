// What many tests need.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** A folder that goes when the test ends. `files` maps relative paths to their contents. */
function temporaryFolder(t, files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'eddy-test-')));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

/** Runs the runtime under test to its end. */
function run(args, options = {}) {
  return spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 60_000, ...options });
}

/** Test options that skip a test if one of the programs is missing. Where CI is set, that is an error. */
function needs(...programs) {
  const folders = process.env.PATH.split(':');
  const missing = programs.filter((name) => !folders.some((folder) => fs.existsSync(path.join(folder, name))));
  if (missing.length > 0 && process.env.CI) throw new Error(`Not installed: ${missing.join(', ')}`);
  return { skip: missing.length > 0 && `needs ${missing.join(', ')}` };
}

/** A sanitized build uses several times the memory. */
const isSanitized = Boolean(process.env.EDDY_SANITIZED);

module.exports = { isSanitized, temporaryFolder, run, needs };

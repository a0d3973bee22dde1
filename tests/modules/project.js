const assert = require('node:assert/strict');
const { run, temporaryFolder } = require('../support/index.js');

/** Makes a folder of `files`, where an object stands for its JSON, and returns ways to run programs in it. */
function project(t, files = {}) {
  const asText = (contents) =>
    typeof contents === 'string' || Buffer.isBuffer(contents) ? contents : JSON.stringify(contents);
  const folder = temporaryFolder(
    t,
    Object.fromEntries(Object.entries(files).map(([name, contents]) => [name, asText(contents)])),
  );
  const attempt = (args, { env, ...options } = {}) =>
    run(args, { cwd: folder, env: { ...process.env, ...env }, ...options });
  return {
    folder,
    attempt,
    /** The output of a run that must succeed. */
    output(args, options) {
      const { status, stdout, stderr } = attempt(args, options);
      assert.equal(status, 0, stderr);
      return stdout.trim();
    },
    /** The error output of a run that must end with `code`. */
    failure(args, code = 1, options = {}) {
      const { status, stderr } = attempt(args, options);
      assert.equal(status, code, stderr);
      return stderr;
    },
  };
}

module.exports = { project };

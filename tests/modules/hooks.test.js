const assert = require('node:assert/strict');
const { registerHooks } = require('node:module');
const { test } = require('node:test');
const { project } = require('./project.js');

test('registerHooks serves require and import, until it is deregistered', async () => {
  const hooks = registerHooks({
    resolve: (name, context, next) =>
      name.startsWith('made:') ? { url: name, shortCircuit: true } : next(name, context),
    load: (url, context, next) =>
      url.startsWith('made:')
        ? { format: 'commonjs', source: `module.exports = "${url}"`, shortCircuit: true }
        : next(url, context),
  });
  try {
    assert.equal(require('made:one'), 'made:one');
    assert.equal((await import('made:two')).default, 'made:two');
  } finally {
    hooks.deregister();
  }
  assert.throws(() => require('made:three'), { code: 'MODULE_NOT_FOUND' });
});

test('a hook must pass on or say that it does not', () => {
  const hooks = registerHooks({ resolve: () => ({ url: 'made:x' }) });
  try {
    assert.throws(() => require('anything'), { code: 'ERR_INVALID_RETURN_PROPERTY_VALUE' });
  } finally {
    hooks.deregister();
  }
});

test('register runs asynchronous hooks, newest first, with their data', (t) => {
  const { output } = project(t, {
    'hooks.mjs': `
      let word;
      export const initialize = (data) => { word = data; };
      export async function resolve(name, context, next) {
        await new Promise(setImmediate);
        if (name === 'refused') throw Object.assign(new Error('no'), { code: 'MINE' });
        return next(name === 'alias' ? './value.mjs' : name, context);
      }
      export async function load(url, context, next) {
        const loaded = await next(url, context);
        return url.endsWith('value.mjs') ? { ...loaded, source: loaded.source + ' + "' + word + '"' } : loaded;
      }`,
    'value.mjs': 'export default "a"',
    'main.mjs': `
      import { register } from 'node:module';
      register('./hooks.mjs?1', import.meta.url, { data: 'b' });
      register('./hooks.mjs?2', import.meta.url, { data: 'c' });
      console.log((await import('alias')).default, import.meta.resolve('alias').endsWith('/value.mjs'));
      await import('refused').catch((error) => console.log(error.code));`,
  });
  assert.equal(output(['main.mjs']), 'abc true\nMINE');
});

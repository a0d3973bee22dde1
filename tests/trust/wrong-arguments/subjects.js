// Finds what there is to call in one module: functions, constructors, methods and accessors.
const vm = require('node:vm');
const { builtinModules } = require('node:module');
const { INSTANCES, exampleFor } = require('./examples.js');
const { isLeftOut } = require('./left-out.js');

const LANGUAGE = new Set(vm.runInNewContext('Object.getOwnPropertyNames(globalThis)'));
const NOT_WEB = new Set([...LANGUAGE, ...builtinModules, 'global', 'require', 'exports']);
const USES_UP = /#(digest|final|sign|verify|end|respond\w*|writeHead|getReader|getWriter)$/;
const SHARED_BASES = new Set([Object, Function, Array, Error, Map, Set, Object.getPrototypeOf(Uint8Array), Uint8Array]);

const isPublic = (key) => !/^_|_$|^(constructor|prototype|caller|arguments)$/.test(key);
const isObject = (value) => Object(value) === value;
const seen = new Set();
const isNew = (value) => !seen.has(value) && Boolean(seen.add(value));

/** Own and inherited, short of what the language itself provides. */
function* membersOf(object) {
  const keys = new Set();
  for (let each = object; each && !SHARED_BASES.has(each); each = Object.getPrototypeOf(each)) {
    if (Object.hasOwn(each, 'constructor') && SHARED_BASES.has(each.constructor)) return;
    if (ArrayBuffer.isView(each)) continue;
    for (const key of Object.getOwnPropertyNames(each).filter(isPublic)) {
      if (!keys.has(key) && keys.add(key)) yield [key, Object.getOwnPropertyDescriptor(each, key)];
    }
  }
}

function subject(name, action, more) {
  return { name, action, arity: action.length, example: exampleFor(name), isUsedUp: USES_UP.test(name), ...more };
}

function* methodsOf(className, sample, makeReceiver) {
  for (const [key, { value, get, set }] of membersOf(sample)) {
    for (const action of [value, get, set]) {
      const name = `${className}#${key}`;
      if (typeof action !== 'function' || isLeftOut(name)) continue;
      // Streams share these two, but each kind takes the bytes somewhere else.
      if (isNew(action) || key === 'write' || key === 'end')
        yield subject(name, action, { makeReceiver, isMethod: true });
    }
  }
}

function defaultMaker(Class) {
  return () => {
    try {
      return new Class();
    } catch {
      return Object.create(Class.prototype);
    }
  };
}

function* functionsOf(path, holder, instances, depth = 0) {
  for (const [key] of membersOf(holder)) {
    if (typeof holder === 'function' && !Object.hasOwn(holder, key)) continue;
    const name = `${path}.${key}`;
    if (
      isLeftOut(name) ||
      (holder === globalThis && NOT_WEB.has(key)) ||
      /^(Module|promises|webcrypto|globalAgent|mainModule)$/.test(key)
    )
      continue;
    let value;
    try {
      value = holder[key];
    } catch {}
    if (!isObject(value) || Array.isArray(value) || !isNew(value)) continue;
    if (typeof value === 'function' && /^[A-Z]/.test(key) && value.prototype) {
      yield subject(name, (...args) => new value(...args), { arity: value.length });
      if (!(name in instances)) yield* methodsOf(name, value.prototype, defaultMaker(value));
    } else if (typeof value === 'function') {
      yield subject(name, (...args) => Reflect.apply(value, holder, args), { arity: value.length });
    }
    if (depth < 2) yield* functionsOf(name, value, instances, depth + 1);
  }
}

async function* subjectsOf(module) {
  const outward = await require('./outward.js').OUTWARD[module]?.();
  const instances = { ...INSTANCES, ...outward?.instances };
  for (const [name, action] of Object.entries(outward?.calls ?? {})) {
    yield { name, action, example: (call) => [call.bytes(128), 1, 100].slice(0, action.length), hasFixedOptions: true };
  }
  for (const [name, make] of Object.entries(instances)) {
    if (name.startsWith(`${module}.`)) yield* methodsOf(name, Object.getPrototypeOf(await make()), make);
  }
  const exported = module === 'globalThis' ? globalThis : require(`node:${module}`);
  if (typeof exported === 'function' && isNew(exported)) {
    yield subject(module, exported);
    if (exported.prototype) yield* methodsOf(`${module}.${exported.name}`, exported.prototype, defaultMaker(exported));
  }
  yield* functionsOf(module, exported, instances);
}

module.exports = { subjectsOf };

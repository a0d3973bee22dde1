// The arguments that every function is tried with. Each is made afresh for each call.
// None names anything outside the child: a string is a relative path with no slash, and a number is
// either no descriptor or one of the files that the test gave the child as its standard streams.

const CLOSERS = ['close', 'destroy', 'final', 'digest', 'terminate', 'disconnect', 'closeSync'];
const LONG_TEXT = 'é'.repeat(2000);

/** What one call was given, so that an argument can pull it away while the call is under way. */
class Call {
  buffers = [];
  hasClosedReceiver = false;

  constructor(receiver) {
    this.receiver = receiver;
  }

  memory(size, options) {
    const buffer = new ArrayBuffer(size, options);
    new Uint8Array(buffer).fill(97);
    this.buffers.push(buffer);
    return buffer;
  }

  bytes(size) {
    return Buffer.from(this.memory(size));
  }

  dropMemory() {
    for (const buffer of this.buffers.splice(0)) {
      if (!buffer.detached) buffer.resizable ? buffer.resize(0) : buffer.transfer(0);
    }
  }

  sabotage(answer) {
    this.dropMemory();
    if (this.receiver === undefined || this.hasClosedReceiver) return answer;
    this.hasClosedReceiver = true;
    try {
      if (Buffer.isBuffer(this.receiver)) this.receiver.buffer.transfer(0);
      this.receiver[CLOSERS.find((name) => name in this.receiver)]?.();
    } catch {}
    return answer;
  }
}

function refuse() {
  throw new Error('A getter threw');
}

function after(change, value) {
  change(value);
  return value;
}

const resizable = (call) => call.memory(8192, { maxByteLength: 16384 });
const convertsBy = (convert) => ({ [Symbol.toPrimitive]: convert, toJSON: convert });

/** What a function may well accept. The search goes on from the one that gets furthest. */
const ORDINARY = {
  bytes: (call) => call.bytes(128),
  text: () => 'text',
  one: () => 1,
  zero: () => 0,
  object: () => ({}),
  function: () => () => {},
  array: (call) => [call.bytes(128), call.bytes(0)],
  undefined: () => undefined,
};

const WRONG = {
  null: () => null,
  true: () => true,
  symbol: () => Symbol('wrong'),
  bigint: () => 2n ** 64n,
  negative: () => -1,
  fraction: () => 0.5,
  NaN: () => Number.NaN,
  infinity: () => Number.POSITIVE_INFINITY,
  'past the end': () => 1000,
  '2 ** 31 - 1': () => 2 ** 31 - 1,
  '2 ** 32 - 1': () => 2 ** 32 - 1,
  '2 ** 53 - 1': () => Number.MAX_SAFE_INTEGER,
  'empty text': () => '',
  'broken text': () => '\ud800\0\r\n%',
  'long text': () => LONG_TEXT,
  encoding: () => 'utf16le',
  'no bytes': (call) => call.bytes(0),
  ArrayBuffer: (call) => call.memory(128),
  DataView: (call) => new DataView(call.memory(128), 3),
  doubles: (call) => new Float64Array(call.memory(128), 8),
  'shared bytes': () => new Uint8Array(new SharedArrayBuffer(128)),
  'resizable bytes': (call) => new Uint8Array(resizable(call)),
  'shrunk bytes': (call) => after((view) => view.buffer.resize(1), Buffer.from(resizable(call), 4096, 4096)),
  'detached bytes': (call) => after((view) => view.buffer.transfer(), call.bytes(128)),
  'detached ArrayBuffer': (call) => after((buffer) => buffer.transfer(), call.memory(128)),
  'bytes that overstate their length': (call) =>
    Object.defineProperties(call.bytes(128), { length: { value: 1e6 }, byteLength: { value: 1e6 } }),
  'false Buffer': () => Object.create(Buffer.prototype),
  'array with holes': () => new Array(3),
  'array that holds itself': () => after((array) => array.push(array), []),
  'array that sabotages': (call) =>
    Object.defineProperty([new Uint8Array(resizable(call))], 1, { get: () => call.sabotage(Buffer.alloc(8)) }),
  'bare object': () => Object.create(null),
  'revoked proxy': () => after(({ revoke }) => revoke(), Proxy.revocable({}, {})).proxy,
  'getters that throw': () => new Proxy({}, { get: refuse, has: refuse, ownKeys: refuse }),
  'getters that sabotage': (call) => new Proxy({}, { get: () => call.sabotage() }),
  'number that sabotages': (call) => convertsBy(() => call.sabotage(100)),
  'text that sabotages': (call) => convertsBy(() => call.sabotage('utf8')),
  'function that throws': () => refuse,
  'function that sabotages': (call) => () => call.sabotage(),
};

/** Valid as an amount of work or memory, and so left out where they would only take long. */
const LARGE = ['past the end', '2 ** 31 - 1', '2 ** 32 - 1', '2 ** 53 - 1'];

module.exports = { Call, ORDINARY, VALUES: { ...ORDINARY, ...WRONG }, LARGE };

// What a search cannot guess: how to make an object, and valid arguments for a demanding function.
const crypto = require('node:crypto');
const fs = require('node:fs');
const perf = require('node:perf_hooks');
const util = require('node:util');
const v8 = require('node:v8');
const vm = require('node:vm');
const zlib = require('node:zlib');

const ignore = () => {};
const lazily = (make, made) => () => (made ??= make());
const ec = lazily(() => crypto.generateKeyPairSync('ec', { namedCurve: 'P-256' }));
const rsa = lazily(() => crypto.generateKeyPairSync('rsa', { modulusLength: 512 }));
const kem = lazily(() => crypto.generateKeyPairSync('ml-kem-512'));
const cipher = (call) => ['aes-128-gcm', call.bytes(16), call.bytes(12), {}];
const keyed = (exchange) => exchange.generateKeys() && exchange;
const webKeys = {};
const gcm = (call) => ({ name: 'AES-GCM', iv: call.bytes(12) });
const openFile = () => fs.openSync('data', 'w+');
const descriptor = lazily(openFile);

async function prepare(module) {
  if (module !== 'crypto') return;
  const load = (name, usages) => crypto.subtle.importKey('raw', Buffer.alloc(16), name, name !== 'HKDF', usages);
  webKeys.aes = await load('AES-GCM', ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey']);
  webKeys.hmac = await load({ name: 'HMAC', hash: 'SHA-256' }, ['sign', 'verify']);
  webKeys.hkdf = await load('HKDF', ['deriveBits', 'deriveKey']);
}

/** A class that is not here is made with no arguments, if it can be. */
const INSTANCES = {
  'buffer.Buffer': () => Buffer.from(new ArrayBuffer(64)),
  'buffer.Blob': () => new Blob(['text']),
  'buffer.File': () => new File(['text'], 'name'),
  'crypto.Hash': () => crypto.createHash('sha256'),
  'crypto.Hmac': () => crypto.createHmac('sha256', 'key'),
  'crypto.Cipheriv': () => crypto.createCipheriv('aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12)),
  'crypto.Decipheriv': () =>
    crypto.createDecipheriv('aes-128-ccm', Buffer.alloc(16), Buffer.alloc(12), { authTagLength: 16 }),
  'crypto.Sign': () => crypto.createSign('sha256'),
  'crypto.Verify': () => crypto.createVerify('sha256'),
  'crypto.ECDH': () => keyed(crypto.createECDH('prime256v1')),
  'crypto.DiffieHellman': () => crypto.createDiffieHellman(Buffer.alloc(64, 251)),
  'crypto.KeyObject': () => ec().privateKey,
  'crypto.X509Certificate': () => new crypto.X509Certificate(process.env.CERTIFICATE),
  'fs.Dir': () => fs.opendirSync('.'),
  'fs.Stats': () => fs.statSync('.'),
  'fs.ReadStream': () => fs.createReadStream('data').on('error', ignore),
  'fs.WriteStream': () => fs.createWriteStream('data').on('error', ignore),
  'fs.FSWatcher': () => fs.watch('.'),
  'fs/promises.FileHandle': () => fs.promises.open('handled', 'w+'),
  'perf_hooks.RecordableHistogram': () => perf.createHistogram(),
  'perf_hooks.IntervalHistogram': () => perf.monitorEventLoopDelay(),
  'perf_hooks.PerformanceObserver': () => new PerformanceObserver(ignore),
  'async_hooks.AsyncResource': () => new (require('node:async_hooks').AsyncResource)('kind'),
  'diagnostics_channel.Channel': () => require('node:diagnostics_channel').channel(Symbol('unheard')),
  'readline.Interface': () => require('node:readline').createInterface(new (require('node:stream').PassThrough)()),
  'stream/web.ReadableStreamDefaultReader': () => new Blob(['text']).stream().getReader(),
  'stream/web.ReadableStreamBYOBReader': () => new Blob(['text']).stream().getReader({ mode: 'byob' }),
  'stream/web.ReadableByteStreamController': () => new Promise((start) => new ReadableStream({ type: 'bytes', start })),
  'stream/web.ReadableStreamBYOBRequest': () =>
    new Promise((resolve) => {
      const pull = (controller) => resolve(controller.byobRequest);
      new ReadableStream({ type: 'bytes', autoAllocateChunkSize: 128, pull }).getReader().read();
    }),
  'stream/web.WritableStreamDefaultWriter': () => new CompressionStream('gzip').writable.getWriter(),
  'timers.Timeout': () => setTimeout(ignore, 1000),
  'tls.SecureContext': () => require('node:tls').createSecureContext().context,
  'url.URL': () => new URL('scheme:text'),
  'util.MIMEType': () => new util.MIMEType('text/plain'),
  'util.TextDecoder': () => new TextDecoder('shift_jis'),
  'v8.Deserializer': () => new v8.Deserializer(v8.serialize({ bytes: Buffer.alloc(64) })),
  'vm.Script': () => new vm.Script('1'),
  'worker_threads.MessagePort': () => new MessageChannel().port1,
  'worker_threads.BroadcastChannel': () => new BroadcastChannel(`${Math.random()}`),
  'globalThis.Event': () => new Event('kind'),
  'globalThis.AbortSignal': () => new AbortController().signal,
  'globalThis.Request': () => new Request('data:,', { method: 'POST', body: 'text' }),
};

/** Keyed by patterns for names. */
const EXAMPLES = Object.entries({
  'crypto.(createHash|Hash|createSign|createVerify)': () => ['shake128', {}],
  'crypto.(createHmac|Hmac)': (call) => ['sha256', call.bytes(16), {}],
  'crypto.hash': (call) => ['shake128', call.bytes(16), { outputLength: 8 }],
  'crypto.(create)?(C|Dec)ipheriv': cipher,
  'crypto.getCipherInfo': () => ['aes-128-ccm', {}],
  'crypto.pbkdf2(Sync)?': (call) => [call.bytes(8), call.bytes(8), 1, 8, 'sha256', ignore],
  'crypto.scrypt(Sync)?': (call) => [call.bytes(8), call.bytes(8), 8, { N: 2, maxmem: 100_000 }, ignore],
  'crypto.hkdf(Sync)?': (call) => ['sha256', call.bytes(8), call.bytes(8), call.bytes(8), 8, ignore],
  'crypto.argon2(Sync)?': (call) => [
    'argon2id',
    { message: call.bytes(8), nonce: call.bytes(8), parallelism: 1, tagLength: 8, memory: 8, passes: 1 },
    ignore,
  ],
  'crypto.sign': (call) => ['sha256', call.bytes(8), { key: rsa().privateKey }, ignore],
  'crypto.verify': (call) => ['sha256', call.bytes(8), { key: ec().publicKey }, call.bytes(64), ignore],
  'crypto.Sign#sign': () => [{ key: ec().privateKey }, 'hex'],
  'crypto.Verify#verify': (call) => [{ key: ec().publicKey, dsaEncoding: 'ieee-p1363' }, call.bytes(64), 'hex'],
  'crypto.(public|private)(En|De)crypt': (call) => [{ key: rsa().privateKey }, call.bytes(8)],
  'crypto.create(Public|Private)Key': () => [{ key: ec().privateKey.export({ format: 'jwk' }), format: 'jwk' }],
  'crypto.KeyObject#export': () => [{ format: 'der', type: 'pkcs8' }],
  'crypto.generateKeyPair(Sync)?': () => ['ec', { namedCurve: 'P-256' }, ignore],
  'crypto.generateKey(Sync)?': () => ['hmac', { length: 64 }, ignore],
  'crypto.generatePrime(Sync)?': () => [16, {}, ignore],
  'crypto.diffieHellman': () => [{ ...ec() }, ignore],
  'crypto.encapsulate': () => [kem().publicKey, ignore],
  'crypto.decapsulate': (call) => [kem().privateKey, call.bytes(768), ignore],
  'crypto.ECDH.convertKey': (call) => [call.bytes(33), 'prime256v1', 'hex', 'hex', 'compressed'],
  'crypto.randomFill(Sync)?': (call) => [call.bytes(128), 1, 100, ignore],
  'crypto.subtle.digest': (call) => [{ name: 'SHA-256' }, call.bytes(128)],
  'crypto.subtle.(en|de)crypt': (call) => [gcm(call), webKeys.aes, call.bytes(128)],
  'crypto.subtle.(sign|verify)': (call) => [{ name: 'HMAC' }, webKeys.hmac, call.bytes(32), call.bytes(128)],
  'crypto.subtle.importKey': (call) => ['raw', call.bytes(16), { name: 'HMAC', hash: 'SHA-256' }, true, ['sign']],
  'crypto.subtle.wrapKey': (call) => ['raw', webKeys.hmac, webKeys.aes, gcm(call)],
  'crypto.subtle.deriveBits': (call) => [
    { name: 'HKDF', hash: 'SHA-256', salt: call.bytes(8), info: call.bytes(8) },
    webKeys.hkdf,
    64,
  ],
  'buffer.transcode': (call) => [call.bytes(128), 'utf16le', 'utf8'],
  'buffer.Buffer#(copy|compare)': (call) => [call.bytes(128), 1, 2, 30, 40],
  'buffer.Buffer#(fill|write)': () => ['text', 1, 30, 'utf8'],
  'buffer.Buffer#(indexOf|lastIndexOf|includes)': (call) => [call.bytes(4), 1, 'utf16le'],
  'buffer.Buffer#toString': () => ['hex', 1, 30],
  'fs.(read|write)(Sync)?': (call) => [descriptor(), call.bytes(128), 1, 100, 0, ignore],
  'fs.(read|write)v(Sync)?': (call) => [descriptor(), [call.bytes(128)], 0, ignore],
  'fs.close(Sync)?': () => [openFile(), ignore],
  'vm.(Script|runInThisContext)': () => ['1', {}],
  'vm.runInContext': () => ['1', lazyContext(), {}],
  'vm.compileFunction': () => ['1', ['name'], {}],
  'zlib.(gunzip|unzip)(Sync)?': () => [zlib.gzipSync('text'), {}, ignore],
}).map(([pattern, example]) => [new RegExp(`^${pattern}$`), example]);

const lazyContext = lazily(() => vm.createContext());
const exampleFor = (name) => EXAMPLES.find(([pattern]) => pattern.test(name))?.[1];

module.exports = { INSTANCES, exampleFor, prepare };

// The functions that never get arbitrary arguments, as patterns for names such as "net.Socket#connect".
const LEFT_OUT = {
  'ends, signals or reconfigures a process': [
    /^process\.(exit|reallyExit|abort|execve|chdir|umask|dlopen|binding|set\w*id|setgroups|initgroups)$/,
    /[.#](kill|[gs]etPriority|setFlagsFromString|setEngine|setFips|setHeapSnapshotNearHeapLimit)$/,
    /^process\.(exitCode|debugPort|title|\w+UncaughtExceptionCaptureCallback)\b/,
    /^(module\.(Module\.)?(register|registerHooks|runMain)|inspector\S*\.(open|waitForDebugger))$/,
  ],
  // outward.js calls these, with the destination fixed.
  'starts a process or a thread': [/^child_process\./, /^cluster\./, /[.#](fork|spawn|Worker)$/, /^test\S*\.run$/],
  'connects, listens, sends or resolves': [
    /^(?!inspector)\S*[.#](connect|createConnection|addRequest|listen|BoundSocket)/,
    /^_?https?(_\w+)?\b\S*[.#](request|get|ClientRequest|WebSocket|setGlobalProxyFromEnv)$/,
    /Agent[.#](createSocket|removeSocket)$/,
    /^dgram\S*#(bind|send|\w+Membership|setMulticastInterface)/,
    /^dns\S*[.#](lookup|resolve|reverse|setServers|setLocalAddress)/,
    /^globalThis\.(fetch|WebSocket|EventSource)$/,
  ],
  'would break the search itself': [
    /^(async_hooks\.createHook|v8\.promiseHooks|domain\.|test\S*\.mock\.timers|process\.(stdin|stdout|stderr))/,
  ],
  'walks the whole heap': [/[.#](writeHeapSnapshot|getHeapSnapshot|queryObjects|measureMemory|(get|write)Report)$/],
};

/** A large number is a valid request for much work, which these would go and do. */
const WORKS_BY_NUMBER =
  /pbkdf2|scrypt|argon2|Prime|generateKey|DiffieHellman$|[rR]andomBytes|\.p?rng$|Buffer\.(alloc|concat|from)|Buffer$|truncate|\.(hash|createHash|Hash)$/;

const patterns = Object.values(LEFT_OUT).flat();
const isLeftOut = (name) => patterns.some((pattern) => pattern.test(name));

module.exports = { isLeftOut, WORKS_BY_NUMBER };

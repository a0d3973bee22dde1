import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';
import { type Options, toSeconds } from '../fs/arguments.ts';
import { callbackFunctions } from '../fs/callbacks.ts';
import { constants } from '../fs/constants.ts';
import '../fs/ownership.ts';
import { Dirent } from '../fs/dirent.ts';
import { Stats } from '../fs/stats.ts';
import { syncFunctions } from '../fs/sync.ts';

// These two make whichever class the module holds now, as graceful-fs puts its own there.
function createReadStream(path: unknown, options?: unknown): object {
  return new fs.ReadStream(path, options);
}

function createWriteStream(path: unknown, options?: unknown): object {
  return new fs.WriteStream(path, options);
}

const functions = {
  ...callbackFunctions,
  ...syncFunctions,
  createReadStream,
  createWriteStream,
  openAsBlob: (path: unknown, options?: Options) => Promise.resolve(load('fs/blob').openAsBlob(path, options)),
  watch: (path: unknown, options?: unknown, listener?: unknown): object =>
    load('fs/watch').watch(path, options, listener),
  watchFile: (path: unknown, options: unknown, listener?: unknown): object =>
    load('fs/watch-file').watchFile(path, options, listener),
  unwatchFile: (path: unknown, listener?: unknown) => load('fs/watch-file').unwatchFile(path, listener),
  _toUnixTimestamp: toSeconds,
};

const fs = defineLazy(
  { ...functions, Dirent, Stats, constants },
  {
    Dir: () => load('fs/dir').Dir,
    ReadStream: () => load('fs/read-stream').ReadStream,
    WriteStream: () => load('fs/write-stream').WriteStream,
    FileReadStream: () => load('fs/read-stream').ReadStream,
    FileWriteStream: () => load('fs/write-stream').WriteStream,
    Utf8Stream: () => load('fs/utf8-stream').Utf8Stream,
    promises: () => load('fs/promises').promises,
  },
);

export default fs;

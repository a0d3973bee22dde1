import { load } from 'eddy:library';
import { ERR_NOT_IMPLEMENTED } from '../core/errors.ts';
import { defineLazy } from '../core/properties.ts';
import { constants, modes } from '../zlib/constants.ts';
import { asyncFunction, crc32, crc32c, syncFunction } from '../zlib/functions.ts';
import { isDeflateMode, limits, type Options } from '../zlib/options.ts';
import type { StreamClass } from '../zlib/streams.ts';
import buffer from './buffer.ts';

limits.output = buffer.kMaxLength;

const FORMATS = {
  Deflate: modes.DEFLATE,
  Inflate: modes.INFLATE,
  Gzip: modes.GZIP,
  Gunzip: modes.GUNZIP,
  DeflateRaw: modes.DEFLATERAW,
  InflateRaw: modes.INFLATERAW,
  Unzip: modes.UNZIP,
  BrotliCompress: modes.BROTLI_ENCODE,
  BrotliDecompress: modes.BROTLI_DECODE,
  ZstdCompress: modes.ZSTD_COMPRESS,
  ZstdDecompress: modes.ZSTD_DECOMPRESS,
};

const STATUSES = 'OK STREAM_END NEED_DICT ERRNO STREAM_ERROR DATA_ERROR MEM_ERROR BUF_ERROR VERSION_ERROR';

const ZIP_NAMES =
  'ZipEntry ZipFile ZipBuffer createZipArchive createZipArchiveSync zipFiles getMaxZipContentSize setMaxZipContentSize';
const ZIP_STATICS: Record<string, string[] | undefined> = {
  ZipEntry: ['create', 'createSync', 'createStream', 'createSymlink', 'read'],
  ZipFile: ['open', 'openSync'],
};

const zlib: Record<string, unknown> = { crc32, crc32c };

for (const [name, mode] of Object.entries(FORMATS)) {
  // Many programs load this module and never make a stream.
  let Stream: StreamClass | undefined;
  const classOf = (): StreamClass => {
    const { streamClass, Zlib, ZlibBase } = load('zlib/streams');
    Stream ??= streamClass(name, mode, isDeflateMode(mode) ? Zlib : ZlibBase);
    return Stream;
  };
  const verb = name[0].toLowerCase() + name.slice(1);
  defineLazy(zlib, { [name]: classOf });
  zlib[verb] = asyncFunction(mode, classOf);
  zlib[`${verb}Sync`] = syncFunction(mode, classOf);
  zlib[`create${name}`] = (options?: Options) => new (classOf())(options);
}

for (const name of ZIP_NAMES.split(' ')) {
  const refuse = function (): never {
    throw ERR_NOT_IMPLEMENTED(`ZIP archives (zlib.${name})`);
  };
  zlib[name] = Object.assign(refuse, Object.fromEntries((ZIP_STATICS[name] ?? []).map((method) => [method, refuse])));
}

const codes: Record<string, string | number> = {};
for (const status of STATUSES.split(' ')) {
  const name = `Z_${status}`;
  codes[name] = constants[name];
  codes[constants[name]] = name;
}

Object.defineProperties(zlib, {
  constants: { value: constants, enumerable: true },
  codes: { value: Object.freeze(codes), enumerable: true },
});
for (const name in constants) {
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value: constants[name] });
}

export default zlib;

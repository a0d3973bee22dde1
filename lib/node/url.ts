import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';
import { domainToASCII, domainToUnicode } from '../url/domain.ts';
import { fileURLToPath, fileURLToPathBuffer, pathToFileURL } from '../url/file-url.ts';
import { urlToHttpOptions } from '../url/http-options.ts';
import { format, parse, resolve, resolveObject, Url } from '../url/legacy.ts';
import { URLSearchParams } from '../url/search-params.ts';
import { URL } from '../url/url.ts';

const url = {
  Url,
  parse,
  resolve,
  resolveObject,
  format,
  URL,
  URLSearchParams,
  domainToASCII,
  domainToUnicode,
  pathToFileURL,
  fileURLToPath,
  fileURLToPathBuffer,
  urlToHttpOptions,
};

export default defineLazy(url, { URLPattern: () => load('url/pattern').URLPattern });

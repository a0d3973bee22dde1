// Between paths and URLs. Most need no escaping, and so no URL parser.
import { load } from 'eddy:library';

const PLAIN_PATH = /^\/[\w/.@+-]*$/;
const PLAIN_URL = /^file:\/\/\/[\w/.@+-]*$/;

/** `path` is absolute and normal. */
export function urlOf(path: string): string {
  return PLAIN_PATH.test(path) ? `file://${path}` : load('url/file-url').pathToFileURL(path).href;
}

export function pathOf(url: string): string {
  return PLAIN_URL.test(url) && !url.includes('/.')
    ? url.slice('file://'.length)
    : load('url/file-url').fileURLToPath(url);
}

export const isFileUrl = (url: string): boolean => url.startsWith('file:');
/** The path of a file, and any other URL as it is. */
export const nameOf = (url: string): string => (isFileUrl(url) ? pathOf(url) : url);
/** The URL of an absolute path, and any other name as it is. */
export const urlOfName = (name: string): string => (name.startsWith('/') ? urlOf(name) : name);
export const isInPackage = (name: string): boolean => name.includes('/node_modules/');

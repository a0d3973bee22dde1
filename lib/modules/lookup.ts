// Where `require` looks. The native resolver does the looking.
import { hasOption } from 'native:engine';
import { absolute, findInOwnPackage, findRequired } from 'native:module_resolver';
import { ERR_INVALID_ARG_VALUE, showingCode } from '../core/errors.ts';
import { validateStringArray } from '../core/validate.ts';
import { dirname } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { isBuiltin } from './builtins.ts';
import { Module, notFound, type ResolveOptions } from './module.ts';
import { settings } from './settings.ts';

let globalFolders: string[] = [];

const toArray = (names: Iterable<string>): string[] => (Array.isArray(names) ? names : [...names]);

export function isRelative(specifier: string): boolean {
  if (specifier[0] !== '.') return false;
  const next = specifier[specifier[1] === '.' ? 2 : 1];
  return next === undefined || next === '/';
}

export function _initPaths(): void {
  const { HOME, NODE_PATH = '' } = process.env;
  const personal = HOME ? [`${HOME}/.node_modules`, `${HOME}/.node_libraries`] : [];
  const fixed = [...personal, `${process.execPath}/../../lib/node`].map((folder) => absolute(folder));
  globalFolders = hasOption('--no-global-search-paths') ? [] : [...NODE_PATH.split(':').filter(Boolean), ...fixed];
  Module.globalPaths = [...globalFolders];
}

export function _nodeModulePaths(folder: string): string[] {
  const paths: string[] = [];
  for (let at = absolute(folder); at.length > 1; at = at.slice(0, at.lastIndexOf('/'))) {
    if (!at.endsWith('/node_modules')) paths.push(`${at}/node_modules`);
  }
  paths.push('/node_modules');
  return paths;
}

export function _resolveLookupPaths(specifier: string, parent?: Module | null): string[] | null {
  if (isBuiltin(specifier)) return null;
  if (isRelative(specifier)) return [parent?.id && parent.filename ? dirname(parent.filename) : '.'];
  const folders = (parent?.paths ?? []).concat(globalFolders);
  return folders.length > 0 ? folders : null;
}

export function _findPath(
  specifier: string,
  folders: string[] | null,
  isMain = false,
  conditions: Iterable<string> = settings.requireConditions,
): string | false {
  const searched = specifier[0] === '/' ? [''] : (folders ?? []);
  const isUsual = conditions === settings.requireConditions;
  const key = `${specifier}\0${searched.join('\0')}`;
  const known = isUsual && Module._pathCache[key];
  if (known) return known;
  const keepsLinks = isMain ? settings.keepsMainLinks : settings.keepsLinks;
  const found = findRequired(specifier, searched, Object.keys(Module._extensions), keepsLinks, toArray(conditions));
  if (found === undefined) return false;
  if (isUsual) Module._pathCache[key] = found;
  return found;
}

function foldersFrom(specifier: string, starts: unknown): string[] {
  if (!Array.isArray(starts)) throw ERR_INVALID_ARG_VALUE('options.paths', starts);
  validateStringArray(starts, 'paths');
  if (isRelative(specifier)) return starts;
  const lookFrom = (start: string) => Object.assign(new Module(''), { paths: Module._nodeModulePaths(start) });
  return [...new Set(starts.flatMap((start) => Module._resolveLookupPaths(specifier, lookFrom(start)) ?? []))];
}

/** "#name", or the parent's own package by its name. */
function findOwn(
  specifier: string,
  parent: Module | null | undefined,
  conditions: Iterable<string>,
): string | undefined {
  if (!parent || specifier[0] === '.' || specifier[0] === '/') return undefined;
  // These two have no file, and stand in the working folder.
  const importer = parent.filename || (parent.id === '<repl>' || parent.id === 'internal/preload' ? 'unnamed' : '');
  return importer && findInOwnPackage(specifier, importer, settings.keepsLinks, toArray(conditions));
}

export function _resolveFilename(
  specifier: string,
  parent?: Module | null,
  isMain?: boolean,
  options?: ResolveOptions,
): string {
  if (isBuiltin(specifier)) return specifier;
  const conditions = options?.conditions ?? settings.requireConditions;
  const folders =
    options?.paths === undefined
      ? Module._resolveLookupPaths(specifier, parent)
      : foldersFrom(specifier, options.paths);
  try {
    const found = findOwn(specifier, parent, conditions) || Module._findPath(specifier, folders, isMain, conditions);
    if (found) return found;
  } catch (error) {
    throw showingCode(error);
  }
  throw notFound(specifier, parent);
}

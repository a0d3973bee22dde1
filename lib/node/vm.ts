import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { createContext, DONT_CONTEXTIFY, isContext, measureMemory } from '../vm/context.ts';
import { USE_MAIN_CONTEXT_DEFAULT_LOADER } from '../vm/importers.ts';
import {
  compileFunction,
  createScript,
  runInContext,
  runInNewContext,
  runInThisContext,
  Script,
} from '../vm/script.ts';

const { Module, SourceTextModule, SyntheticModule } = hasOption('--experimental-vm-modules') ? load('vm/module') : {};

export default {
  Script,
  createContext,
  createScript,
  runInContext,
  runInNewContext,
  runInThisContext,
  isContext,
  compileFunction,
  measureMemory,
  constants: Object.freeze({ __proto__: null, USE_MAIN_CONTEXT_DEFAULT_LOADER, DONT_CONTEXTIFY }),
  ...(Module && { Module, SourceTextModule, SyntheticModule }),
};

import { load } from 'eddy:library';
import {
  cachedDataVersionTag,
  codeFigures,
  heapFigures,
  isOneByte,
  objectsUnder,
  setEngineFlags,
  spaceFigures,
} from 'native:heap';
import { defineError, ERR_INVALID_ARG_VALUE, lacking } from '../core/errors.ts';
import { defineLazy } from '../core/properties.ts';
import { type AnyFunction, validateFunction, validateObject, validateString } from '../core/validate.ts';
import { warnExperimental } from '../process/warnings.ts';
import { getHeapSnapshot, setHeapSnapshotNearHeapLimit, writeHeapSnapshot } from '../v8/snapshots.ts';

const ERR_NOT_BUILDING_SNAPSHOT = defineError(
  'ERR_NOT_BUILDING_SNAPSHOT',
  Error,
  'Operation cannot be invoked when not building startup snapshot',
);

function refuseOutsideSnapshot(): never {
  throw ERR_NOT_BUILDING_SNAPSHOT();
}

const v8 = {
  cachedDataVersionTag,
  getHeapSnapshot,
  writeHeapSnapshot,
  setHeapSnapshotNearHeapLimit,
  getHeapStatistics: () => heapFigures(),
  getHeapSpaceStatistics: () => spaceFigures(),
  getHeapCodeStatistics: () => codeFigures(),
  takeCoverage: () => load('inspector/coverage').takeCoverage(),
  stopCoverage: () => load('inspector/coverage').stopCoverage(),

  getCppHeapStatistics: lacking('v8.getCppHeapStatistics'),
  setHeapProfileNearHeapLimit: lacking('v8.setHeapProfileNearHeapLimit'),

  setFlagsFromString(flags: string): void {
    validateString(flags, 'flags');
    setEngineFlags(flags);
  },

  isStringOneByteRepresentation(content: string): boolean {
    validateString(content, 'content');
    return isOneByte(content);
  },

  queryObjects(Class: AnyFunction, options: { format?: string } = {}): number | string[] {
    validateFunction(Class, 'constructor');
    validateObject(options, 'options');
    const { format = 'count' } = options;
    if (format !== 'count' && format !== 'summary') throw ERR_INVALID_ARG_VALUE('options.format', format);
    warnExperimental('v8.queryObjects()');
    const found = Object(Class.prototype) === Class.prototype ? objectsUnder(Class.prototype) : [];
    return format === 'count' ? found.length : found.map((each) => load('util/inspect').inspect(each, { depth: 0 }));
  },

  startupSnapshot: {
    addDeserializeCallback: refuseOutsideSnapshot,
    addSerializeCallback: refuseOutsideSnapshot,
    setDeserializeMainFunction: refuseOutsideSnapshot,
    isBuildingSnapshot: (): boolean => false,
  },
};

export default defineLazy(v8, {
  Serializer: () => load('worker/serialize').Serializer,
  Deserializer: () => load('worker/serialize').Deserializer,
  DefaultSerializer: () => load('worker/serialize').DefaultSerializer,
  DefaultDeserializer: () => load('worker/serialize').DefaultDeserializer,
  serialize: () => load('worker/serialize').serialize,
  deserialize: () => load('worker/serialize').deserialize,
  promiseHooks: () => load('async/promise-hooks').promiseHooks,
  GCProfiler: () => load('v8/gc-profiler').GCProfiler,
  startCpuProfile: () => load('inspector/profiles').startCpuProfile,
  startHeapProfile: () => load('inspector/profiles').startHeapProfile,
});

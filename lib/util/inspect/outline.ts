// Decides what kind of thing an object is, and so how it is framed and what it lists.
import { externalAddress, hiddenEntries, kindOf, namedKeys } from 'native:introspect';
import * as types from '../types.ts';
import * as contents from './contents.ts';
import type { Frame } from './layout.ts';
import { functionLabel, type Identity, isEnumerable, plainTitle, title } from './names.ts';
import { enumerableNames, type Printer } from './options.ts';
import { primitiveText } from './primitives.ts';
import { errorLabel, isError } from './stack.ts';

export class Outline implements Frame {
  label = '';
  open = '{';
  close = '}';
  keys: PropertyKey[];
  /** The style of the label when it stands alone. */
  labelStyle = '';
  /** Whether the label stands alone beyond the depth limit too. */
  alwaysLabelled = false;
  /** Prints what comes before the properties. Missing if nothing does. */
  contents: (() => string[]) | undefined = undefined;
  /** Hidden properties that are worth showing. */
  details: string[] | undefined = undefined;
  isList = false;
  isNamespace = false;

  constructor(keys: PropertyKey[]) {
    this.keys = keys;
  }

  titled(name: string, entries?: () => string[]): this {
    this.open = `${name} ${this.open}`;
    this.contents = entries;
    return this;
  }

  labelled(label: string, style = ''): this {
    this.label = label;
    this.labelStyle = style;
    return this;
  }
}

/** Reads an accessor of a built-in class, which the object's own prototype may lack or override. */
function intrinsic<T>(prototype: object, key: PropertyKey): (value: object) => T {
  return Function.prototype.call.bind(Object.getOwnPropertyDescriptor(prototype, key)?.get as () => T);
}

const setSize = intrinsic<number>(Set.prototype, 'size');
const mapSize = intrinsic<number>(Map.prototype, 'size');
const typedLength = intrinsic<number>(Object.getPrototypeOf(Uint8Array.prototype), 'length');
const typedName = intrinsic<string>(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag);

const BOXES: [test: (value: object) => boolean, Box: { name: string; prototype: { valueOf(): unknown } }][] = [
  [types.isNumberObject, Number],
  [types.isStringObject, String],
  [types.isBooleanObject, Boolean],
  [types.isBigIntObject, BigInt],
  [types.isSymbolObject, Symbol],
];

function ownKeys(value: object, showHidden: boolean): PropertyKey[] {
  if (showHidden) return Reflect.ownKeys(value);
  let keys: PropertyKey[];
  try {
    keys = enumerableNames(value);
  } catch (error) {
    // A module's exports cannot be touched before they are initialized.
    if (!types.isModuleNamespaceObject(value)) throw error;
    keys = Object.getOwnPropertyNames(value);
  }
  for (const symbol of Object.getOwnPropertySymbols(value)) if (isEnumerable(value, symbol)) keys.push(symbol);
  return keys;
}

function listOutline(printer: Printer, list: object): Outline {
  const outline = new Outline(namedKeys(list, Boolean(printer.settings.showHidden)));
  outline.open = '[';
  outline.close = ']';
  outline.isList = true;
  return outline;
}

function arrayOutline(printer: Printer, array: unknown[], identity: Identity): Outline {
  const outline = listOutline(printer, array);
  if (identity.className !== 'Array' || identity.tag !== '')
    outline.titled(title(identity, 'Array', `(${array.length})`));
  if (array.length > 0) outline.contents = () => contents.arrayEntries(printer, array);
  return outline;
}

function typedArrayOutline(printer: Printer, value: types.TypedArray, identity: Identity): Outline {
  const length = typedLength(value);
  const kind = typedName(value);
  const array = identity.className === null ? new (Reflect.get(globalThis, kind))(value) : value;
  const outline = listOutline(printer, value).titled(title(identity, kind, `(${length})`));
  if (length > 0 || printer.settings.showHidden)
    outline.contents = () => contents.typedArrayEntries(printer, array, length);
  return outline;
}

function setOutline(printer: Printer, value: Set<unknown>, identity: Identity, outline: Outline): Outline {
  const size = setSize(value);
  const items = identity.className === null ? Set.prototype.values.call(value) : value;
  const entries = () => contents.listed(printer, items, size, (item) => printer.child(item));
  return outline.titled(title(identity, 'Set', `(${size})`), size > 0 ? entries : undefined);
}

function mapOutline(printer: Printer, value: Map<unknown, unknown>, identity: Identity, outline: Outline): Outline {
  const size = mapSize(value);
  const items = identity.className === null ? Map.prototype.entries.call(value) : value;
  const entries = () => contents.listed(printer, items, size, (item) => contents.mapping(printer, item));
  return outline.titled(title(identity, 'Map', `(${size})`), size > 0 ? entries : undefined);
}

function iteratorOutline(printer: Printer, value: object, identity: Identity, outline: Outline): Outline {
  const [held, paired] = hiddenEntries(value);
  const kind = types.isMapIterator(value) ? 'Map' : 'Set';
  const tag = identity.tag === '' || identity.tag === `${kind} Iterator` ? '' : `[${identity.tag}] `;
  const name = `${tag}[${kind} ${paired ? 'Entries' : 'Iterator'}]`;
  return outline.titled(name, () => contents.iteratorEntries(printer, held, paired));
}

function boxedOutline(printer: Printer, value: object, { className, tag }: Identity, outline: Outline): Outline {
  const [, Box] = BOXES.find(([test]) => test(value)) as (typeof BOXES)[number];
  const primitive = Box.prototype.valueOf.call(value);
  if (typeof primitive === 'string') outline.keys.splice(0, primitive.length);
  const subclass = className === Box.name ? '' : ` (${className ?? 'null prototype'})`;
  const label = `[${Box.name}${subclass}: ${primitiveText(printer, primitive, String)}]${tag && ` [${tag}]`}`;
  return outline.labelled(label, Box.name.toLowerCase());
}

function functionOutline(printer: Printer, value: { name: unknown }, identity: Identity, outline: Outline): Outline {
  const kind = `${types.isAsyncFunction(value) ? 'Async' : ''}${types.isGeneratorFunction(value) ? 'Generator' : ''}Function`;
  const name = typeof value.name === 'string' ? value.name : printer.child(value.name, 0);
  return outline.labelled(functionLabel(value, identity, kind, name), 'special');
}

/** A subclass's name goes before the text. */
function prefixed(identity: Identity, kind: string, text: string): string {
  const name = title(identity, kind);
  return name === kind ? text : `${name} ${text}`;
}

function regExpOutline(printer: Printer, value: RegExp, identity: Identity, outline: Outline): Outline {
  const literal = RegExp.prototype.toString.call(identity.className === null ? new RegExp(value) : value);
  outline.alwaysLabelled = true;
  return outline.labelled(prefixed(identity, 'RegExp', printer.style(literal, 'regexp')));
}

function dateOutline(_: Printer, value: Date, identity: Identity, outline: Outline): Outline {
  const isValid = !Number.isNaN(Date.prototype.getTime.call(value));
  return outline.labelled(
    prefixed(identity, 'Date', isValid ? Date.prototype.toISOString.call(value) : 'Invalid Date'),
    'date',
  );
}

function errorOutline(printer: Printer, value: Error, identity: Identity, outline: Outline): Outline {
  return outline.labelled(errorLabel(printer, value, identity, outline.keys));
}

function otherOutline(printer: Printer, value: object, identity: Identity, outline: Outline): Outline {
  if (isError(value)) return errorOutline(printer, value, identity, outline);
  if (identity.className === 'URL' && 'href' in value) return outline.labelled(String(value.href));
  const name = plainTitle(value, identity);
  return name === 'Object' ? outline : outline.titled(name);
}

type Outliner = (printer: Printer, value: never, identity: Identity, outline: Outline) => Outline;

const OUTLINERS: Record<ReturnType<typeof kindOf>, Outliner> = {
  set: setOutline,
  map: mapOutline,
  iterator: iteratorOutline,
  regExp: regExpOutline,
  date: dateOutline,
  error: errorOutline,
  boxed: boxedOutline,
  other: otherOutline,
  buffer(printer, value: ArrayBufferLike, identity, outline) {
    outline.details = ['byteLength'];
    const kind = types.isArrayBuffer(value) ? 'ArrayBuffer' : 'SharedArrayBuffer';
    return outline.titled(title(identity, kind), () => contents.bufferEntries(printer, value));
  },
  view(_, value, identity, outline) {
    if (types.isDataView(value)) outline.details = ['byteLength', 'byteOffset', 'buffer'];
    return outline.titled(title(identity, 'DataView'), () => []);
  },
  promise: (printer, value, identity, outline) =>
    outline.titled(title(identity, 'Promise'), () => contents.promiseEntries(printer, value)),
  weak: (printer, value, identity, outline) =>
    outline.titled(title(identity, types.isWeakSet(value) ? 'WeakSet' : 'WeakMap'), () =>
      contents.weakEntries(printer, value),
    ),
  namespace(_, _value, identity, outline) {
    outline.isNamespace = true;
    return outline.titled(title(identity, 'Module'));
  },
  external: (_, value, _identity, outline) =>
    outline.labelled(`[External: ${externalAddress(value).toString(16)}]`, 'special'),
};
const ITERABLE_KINDS = ['set', 'map', 'iterator'];

export function outlineOf(printer: Printer, value: object, identity: Identity): Outline {
  // A collection whose prototype hides its iterator is shown as a plain object.
  const mayIterate = identity.className === null || Symbol.iterator in value;
  if (mayIterate && Array.isArray(value)) return arrayOutline(printer, value, identity);
  if (mayIterate && types.isTypedArray(value)) return typedArrayOutline(printer, value, identity);
  const outline = new Outline(ownKeys(value, printer.settings.showHidden));
  if (typeof value === 'function') return functionOutline(printer, value, identity, outline);
  if (mayIterate && identity.className === 'Object' && types.isArgumentsObject(value))
    return outline.titled('[Arguments]');
  if (!mayIterate && identity.className === 'Object' && identity.tag === '') return outline;
  const kind = kindOf(value);
  return OUTLINERS[mayIterate || !ITERABLE_KINDS.includes(kind) ? kind : 'other'](
    printer,
    value as never,
    identity,
    outline,
  );
}

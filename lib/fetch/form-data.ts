import { type Blob, File, isBlob } from '../buffer/blob.ts';
import { type InspectDepth, inspectFields } from '../core/inspect-fields.ts';
import { kInspect, webInterface } from '../core/properties.ts';
import { defineUncloneable } from '../worker/transferable.ts';
import { definePairIterators, requireArguments } from './idl.ts';

export type FormValue = string | File;
type Entry = readonly [name: string, value: FormValue];

const toText = (value: unknown): string => `${value}`.toWellFormed();

function toEntry(method: string, count: number, name: unknown, value: unknown, filename: unknown): Entry {
  requireArguments(count, 2, method);
  if (!isBlob(value)) {
    if (count > 2) throw new TypeError(`${method}: Expected value ("${String(value)}") to be an instance of Blob.`);
    return [toText(name), toText(value)];
  }
  if (value instanceof File && filename === undefined) return [toText(name), value];
  const lastModified = value instanceof File ? value.lastModified : undefined;
  return [
    toText(name),
    new File([value], filename === undefined ? 'blob' : toText(filename), { type: value.type, lastModified }),
  ];
}

export class FormData {
  #entries: Entry[] = [];

  static {
    definePairIterators(FormData, (form) => form.#entries);
  }

  constructor(form: unknown = undefined) {
    if (form !== undefined)
      throw new TypeError('FormData constructor: Argument 1 could not be converted to: undefined.');
  }

  append(name: string, value: string | Blob, filename: string | undefined = undefined): void {
    this.#entries.push(toEntry('FormData.append', arguments.length, name, value, filename));
  }

  delete(name: string): void {
    requireArguments(arguments.length, 1, 'FormData.delete');
    const key = toText(name);
    this.#entries = this.#entries.filter((entry) => entry[0] !== key);
  }

  get(name: string): FormValue | null {
    requireArguments(arguments.length, 1, 'FormData.get');
    const key = toText(name);
    return this.#entries.find((entry) => entry[0] === key)?.[1] ?? null;
  }

  getAll(name: string): FormValue[] {
    requireArguments(arguments.length, 1, 'FormData.getAll');
    const key = toText(name);
    return this.#entries.filter((entry) => entry[0] === key).map((entry) => entry[1]);
  }

  has(name: string): boolean {
    requireArguments(arguments.length, 1, 'FormData.has');
    const key = toText(name);
    return this.#entries.some((entry) => entry[0] === key);
  }

  set(name: string, value: string | Blob, filename: string | undefined = undefined): void {
    const added = toEntry('FormData.set', arguments.length, name, value, filename);
    const first = this.#entries.findIndex((entry) => entry[0] === added[0]);
    if (first < 0) this.#entries.push(added);
    else
      this.#entries = this.#entries
        .with(first, added)
        .filter((entry, index) => index <= first || entry[0] !== added[0]);
  }

  [kInspect](depth: number, options: InspectDepth): string {
    const groups = [...Map.groupBy(this.#entries, (entry) => entry[0])];
    const fields = groups.map(([name, entries]) => [
      name,
      entries.length > 1 ? entries.map((entry) => entry[1]) : entries[0][1],
    ]);
    return inspectFields('FormData', Object.fromEntries(fields), depth, options);
  }
}

webInterface(FormData);
defineUncloneable(FormData);

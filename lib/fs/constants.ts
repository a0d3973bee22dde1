import * as numbers from 'native:file_constants';

export const constants: typeof numbers = Object.setPrototypeOf({}, null);

for (const [name, value] of Object.entries(numbers)) {
  if (typeof value === 'number') Object.defineProperty(constants, name, { value, enumerable: true });
}

import { MIMEType } from '../util/mime.ts';

export function parseMediaType(text: string): MIMEType | undefined {
  try {
    return new MIMEType(text);
  } catch {
    return undefined;
  }
}

/** The last valid type of a Content-Type that may have been repeated. It inherits a charset from a like one. */
export function mediaTypeOf(header: string | undefined): MIMEType | undefined {
  let found: MIMEType | undefined;
  for (const value of header?.match(/(?:[^",]|"(?:[^"\\]|\\.?)*"?)+/g) ?? []) {
    const type = parseMediaType(value);
    if (type === undefined || type.essence === '*/*') continue;
    const charset = type.essence === found?.essence ? found.params.get('charset') : null;
    if (charset !== null && !type.params.has('charset')) type.params.set('charset', charset);
    found = type;
  }
  return found;
}

// FormData to and from the bytes of a body.
import { parseMultipart } from 'native:multipart';
import { blobContent, blobOver, File, isBlob } from '../buffer/blob.ts';
import { type Content, contentOf, type Part } from '../buffer/blob-content.ts';
import { Buffer, bufferOver } from '../buffer/buffer.ts';
import { encodeUtf8 } from '../buffer/memory.ts';
import { randomUUID } from '../crypto/random.ts';
import { parseForm } from '../url/form.ts';
import type { MIMEType } from '../util/mime.ts';
import { FormData, type FormValue } from './form-data.ts';

const withCrlf = (text: string): string => text.replace(/\r\n?|\n/g, '\r\n');
const quoted = (text: string): string => `"${text.replace(/[\r\n"]/g, encodeURIComponent)}"`;

/** Files are not read, or copied, until the body is. */
export function encodeForm(form: Iterable<[string, FormValue]>): Content {
  const boundary = `----formdata-eddy-${randomUUID().replaceAll('-', '')}`;
  const parts: Part[] = [];
  let text = '';
  for (const [name, value] of form) {
    text += `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCrlf(name))}`;
    if (typeof value === 'string') {
      text += `\r\n\r\n${withCrlf(value)}\r\n`;
      continue;
    }
    if (!isBlob(value)) throw new TypeError(`The form field "${name}" is neither a string nor a Blob`);
    const filename = value.name ? `; filename=${quoted(value.name)}` : '';
    parts.push(encodeUtf8(`${text}${filename}\r\nContent-Type: ${value.type || 'application/octet-stream'}\r\n\r\n`));
    for (const part of blobContent(value).parts) parts.push(part);
    text = '\r\n';
  }
  parts.push(encodeUtf8(`${text}--${boundary}--\r\n`));
  return contentOf(parts, `multipart/form-data; boundary=${boundary}`);
}

function decodeMultipart(body: Buffer, boundary: string | null, form: FormData): void {
  if (boundary === null) throw new TypeError('missing boundary in content-type header');
  for (const { name, filename, type, isBase64, start, end } of parseMultipart(body, boundary)) {
    const content = isBase64
      ? Buffer.from(body.toString('latin1', start, end), 'base64')
      : (body.subarray(start, end) as Buffer);
    form.append(
      name,
      filename === undefined
        ? content.toString()
        : new File([blobOver([content])], filename, { type: type ?? 'text/plain' }),
    );
  }
}

export function decodeForm(bytes: Uint8Array, type: MIMEType | undefined): FormData {
  const body = bufferOver(bytes.buffer, bytes.byteOffset, bytes.length);
  const form = new FormData();
  if (type?.essence === 'application/x-www-form-urlencoded') {
    // The `&` keeps a leading `?` as part of the first name.
    const pairs = parseForm(`&${body.toString()}`);
    for (let i = 0; i < pairs.length; i += 2) form.append(pairs[i], pairs[i + 1]);
    return form;
  }
  if (type?.essence !== 'multipart/form-data') {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  try {
    decodeMultipart(body, type.params.get('boundary'), form);
  } catch (cause) {
    throw new TypeError('Failed to parse body as FormData.', { cause });
  }
  return form;
}

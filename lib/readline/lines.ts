// Cuts incoming text into lines.
import { StringDecoder } from '../buffer/string-decoder.ts';

export const kSplitter = Symbol('splitter');

const RARE_ENDINGS = /\r\n?|[\u2028\u2029]/g;

interface Receiver {
  crlfDelay: number;
  _onLine(line: string): void;
}

export class LineSplitter {
  readonly #decoder = new StringDecoder('utf8');
  #partial = '';
  /** When the last character came, if it was a carriage return. */
  #returnAt: number | undefined;

  /** False for a line feed that only completes a CRLF. */
  endsLine(ending: string, crlfDelay: number): boolean {
    const completesPair = ending === '\n' && this.#returnAt !== undefined && Date.now() - this.#returnAt <= crlfDelay;
    this.#returnAt = ending === '\r' ? Date.now() : undefined;
    return !completesPair;
  }

  forgetReturn(): void {
    this.#returnAt = undefined;
  }

  feed(chunk: string | Uint8Array, receiver: Receiver): void {
    let text = this.#decoder.write(chunk);
    if (text === '') return;
    let start = text[0] === '\n' && !this.endsLine('\n', receiver.crlfDelay) ? 1 : 0;
    this.#returnAt = text.endsWith('\r') ? Date.now() : undefined;
    // Three searches for one character are far quicker than one for a pattern.
    if (text.includes('\r') || text.includes('\u2028') || text.includes('\u2029'))
      text = text.replace(RARE_ENDINGS, '\n');
    let head = this.#partial;
    const last = text.lastIndexOf('\n');
    // Kept first, as a listener may write more.
    this.#partial = last < start ? head + text.slice(start) : text.slice(last + 1);
    while (start <= last) {
      const end = text.indexOf('\n', start);
      receiver._onLine(head + text.slice(start, end));
      head = '';
      start = end + 1;
    }
  }

  /** What followed the last line ending. */
  finish(): string {
    const rest = this.#partial + this.#decoder.end();
    this.#partial = '';
    return rest;
  }
}

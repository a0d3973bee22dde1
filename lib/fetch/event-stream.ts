// The text/event-stream format.

export interface StreamEvent {
  type: string;
  data: string;
}

export class EventStreamParser {
  lastEventId = '';
  /** Milliseconds to wait before reconnecting. */
  retry = 3000;
  #partialLine = '';
  #endedInReturn = false;
  #type = '';
  #data: string[] = [];
  #id = '';

  /** A new connection begins: what the last one left unfinished is dropped. */
  reset(): void {
    this.#partialLine = '';
    this.#endedInReturn = false;
    this.#type = '';
    this.#data = [];
    this.#id = this.lastEventId;
  }

  *feed(text: string): Generator<StreamEvent, void> {
    const lines = text.slice(this.#endedInReturn && text.startsWith('\n') ? 1 : 0).split(/\r\n?|\n/);
    this.#endedInReturn = text.endsWith('\r');
    lines[0] = this.#partialLine + lines[0];
    this.#partialLine = lines.pop() as string;
    for (const line of lines) {
      if (line !== '') {
        this.#readField(line);
        continue;
      }
      const [type, data] = [this.#type || 'message', this.#data];
      this.lastEventId = this.#id;
      this.#type = '';
      this.#data = [];
      if (data.length > 0) yield { type, data: data.join('\n') };
    }
  }

  #readField(line: string): void {
    const colon = line.indexOf(':');
    const name = colon < 0 ? line : line.slice(0, colon);
    const value = colon < 0 ? '' : line.slice(colon + (line[colon + 1] === ' ' ? 2 : 1));
    if (name === 'data') this.#data.push(value);
    else if (name === 'event') this.#type = value;
    else if (name === 'id' && !value.includes('\0')) this.#id = value;
    else if (name === 'retry' && /^\d+$/.test(value)) this.retry = Number(value);
  }
}

// How a child process sends its events: in frames, mixed with whatever else it writes to stdout.
import { Buffer } from '../buffer/buffer.ts';
import { process } from '../process/process.ts';
import { type Failure, packFailure, unpackFailure } from '../worker/failure.ts';
import { deserialize, serialize } from '../worker/serialize.ts';
import type { TestEvent, TestsStream } from './events.ts';

/** No text holds the first byte. The size of the frame follows. */
const MARKER = Buffer.from('\xffevent', 'latin1');
const HEADER_SIZE = MARKER.length + 4;

type Packed = [event: TestEvent, error: Failure | undefined, logged: Failure | undefined];

function pack({ type, data }: TestEvent): Packed {
  const { details, data: logged, message } = data;
  const plain = { ...data };
  if (details?.error !== undefined) plain.details = { ...details, error: undefined };
  if (logged !== undefined) plain.data = undefined;
  if (Object(message) === message) plain.message = String(message);
  return [
    { type, data: plain },
    details?.error && packFailure(details.error),
    logged === undefined ? undefined : packFailure(logged),
  ];
}

function unpack([event, error, logged]: Packed): TestEvent {
  if (error !== undefined) Object.assign(event.data.details, { error: unpackFailure(error) });
  if (logged !== undefined) event.data.data = unpackFailure(logged);
  return event;
}

export function sendToParent(events: TestsStream): void {
  // Taken now, as a test may mock it.
  const write = process.stdout.write.bind(process.stdout);
  events.on('data', (event: TestEvent) => {
    const body = serialize(pack(event));
    const frame = Buffer.concat([MARKER, Buffer.alloc(4), body]);
    frame.writeUInt32BE(body.length, MARKER.length);
    write(frame);
  });
}

/** How many bytes at the end may be the start of a marker. */
function partialMarkerSize(bytes: Buffer): number {
  const size = bytes.length - bytes.lastIndexOf(MARKER[0]);
  return size <= bytes.length && size < MARKER.length && MARKER.subarray(0, size).equals(bytes.subarray(-size))
    ? size
    : 0;
}

/** Separates a child's stdout into events and ordinary output. */
export async function* receive(chunks: AsyncIterable<Buffer>): AsyncGenerator<TestEvent | Buffer> {
  let pending: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    pending = Buffer.concat([pending, chunk]);
    for (;;) {
      const found = pending.indexOf(MARKER);
      const start = found < 0 ? pending.length - partialMarkerSize(pending) : found;
      if (start > 0) yield pending.subarray(0, start);
      pending = pending.subarray(start);
      const end =
        pending.length < HEADER_SIZE ? Number.POSITIVE_INFINITY : HEADER_SIZE + pending.readUInt32BE(MARKER.length);
      if (end > pending.length) break;
      yield unpack(deserialize(pending.subarray(HEADER_SIZE, end)) as Packed);
      pending = pending.subarray(end);
    }
  }
  if (pending.length > 0) yield pending;
}

// Messages under `serialization: 'advanced'`. A tag before each host object tells a view from anything else.
import { Buffer } from '../buffer/buffer.ts';
import { DefaultDeserializer, DefaultSerializer } from '../worker/serialize.ts';

const VIEW = 0;
const OTHER = 1;

class MessageWriter extends DefaultSerializer {
  override _writeHostObject(object: object): void {
    this.writeUint32(ArrayBuffer.isView(object) ? VIEW : OTHER);
    if (ArrayBuffer.isView(object)) super._writeHostObject(object);
    else this.writeValue({ ...object });
  }
}

class MessageReader extends DefaultDeserializer {
  override _readHostObject(): object {
    return this.readUint32() === VIEW ? super._readHostObject() : (this.readValue() as object);
  }
}

export function encode(message: unknown): Uint8Array {
  const writer = new MessageWriter();
  writer.writeHeader();
  writer.writeValue(message);
  return writer.releaseBuffer();
}

export function decode(bytes: ArrayBuffer): unknown {
  const reader = new MessageReader(Buffer.from(bytes));
  reader.readHeader();
  return reader.readValue();
}

// Finding the character that the end of a chunk cuts in two.

/** The size of the UTF-8 sequence that this byte begins, going by its high bits. */
export function sequenceSize(lead: number): number {
  const ones = Math.clz32(~lead << 24);
  return ones >= 2 && ones <= 4 ? ones : 1;
}

/** How many bytes at the end are a UTF-8 sequence that lacks its last bytes. */
export function unfinishedUtf8(bytes: Uint8Array): number {
  const { length } = bytes;
  for (let count = 1; count <= 3 && count <= length; count++) {
    const byte = bytes[length - count];
    if ((byte & 0xc0) !== 0x80) return sequenceSize(byte) > count ? count : 0;
  }
  return 0;
}

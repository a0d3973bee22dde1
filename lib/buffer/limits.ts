/** `buffer.INSPECT_MAX_BYTES`, which programs may change. */
export const limits = { inspectedBytes: 50 };

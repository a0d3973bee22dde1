// The causes of a failed fetch. Programs tell them apart by the names and codes that undici gives them.

function defineCause(name: string, code: string, usualMessage: string): (message?: string) => Error {
  return (message = usualMessage) => Object.assign(new Error(message), { name, code });
}

export const socketError = defineCause('SocketError', 'UND_ERR_SOCKET', 'other side closed');
export const connectTimeout = defineCause('ConnectTimeoutError', 'UND_ERR_CONNECT_TIMEOUT', 'Connect Timeout Error');
export const headersTimeout = defineCause('HeadersTimeoutError', 'UND_ERR_HEADERS_TIMEOUT', 'Headers Timeout Error');
export const bodyTimeout = defineCause('BodyTimeoutError', 'UND_ERR_BODY_TIMEOUT', 'Body Timeout Error');
export const headersOverflow = defineCause(
  'HeadersOverflowError',
  'UND_ERR_HEADERS_OVERFLOW',
  'Headers Overflow Error',
);
export const invalidArgument = defineCause('InvalidArgumentError', 'UND_ERR_INVALID_ARG', 'Invalid Argument Error');
export const notSupported = defineCause('NotSupportedError', 'UND_ERR_NOT_SUPPORTED', 'Not supported error');
export const requestAborted = defineCause('AbortError', 'UND_ERR_ABORTED', 'Request aborted');
export const lengthMismatch = defineCause(
  'RequestContentLengthMismatchError',
  'UND_ERR_REQ_CONTENT_LENGTH_MISMATCH',
  'Request body length does not match content-length header',
);

export function malformedResponse(code: string, reason: string): Error {
  if (code === 'HPE_HEADER_OVERFLOW') return headersOverflow();
  return defineCause('HTTPParserError', code, `Response does not match the HTTP/1.1 protocol (${reason})`)();
}

export const fetchFailed = (cause: unknown): Error => new TypeError('fetch failed', { cause });
export const terminated = (cause: unknown): Error => new TypeError('terminated', { cause });

// `http2.constants`.
import { codes, numbers } from './protocol.ts';

const HEADERS = `
  :status :method :authority :scheme :path :protocol accept-encoding accept-language accept-ranges accept
  access-control-allow-credentials access-control-allow-headers access-control-allow-methods
  access-control-allow-origin access-control-expose-headers access-control-request-headers
  access-control-request-method age authorization cache-control connection content-disposition content-encoding
  content-length content-type cookie date etag forwarded host if-modified-since if-none-match if-range last-modified
  link location range referer server set-cookie strict-transport-security transfer-encoding te
  upgrade-insecure-requests upgrade user-agent vary x-content-type-options x-frame-options keep-alive
  proxy-connection x-xss-protection alt-svc content-security-policy early-data expect-ct origin purpose
  timing-allow-origin x-forwarded-for priority accept-charset access-control-max-age allow content-language
  content-location content-md5 content-range dnt expect expires from if-match if-unmodified-since max-forwards
  prefer proxy-authenticate proxy-authorization refresh retry-after trailer tk via warning www-authenticate
  http2-settings`;

const METHODS = `
  ACL BASELINE-CONTROL BIND CHECKIN CHECKOUT CONNECT COPY DELETE GET HEAD LABEL LINK LOCK MERGE MKACTIVITY
  MKCALENDAR MKCOL MKREDIRECTREF MKWORKSPACE MOVE OPTIONS ORDERPATCH PATCH POST PRI PROPFIND PROPPATCH PUT REBIND
  REPORT SEARCH TRACE UNBIND UNCHECKOUT UNLINK UNLOCK UPDATE UPDATEREDIRECTREF VERSION-CONTROL`;

const STATUSES = `
  100=CONTINUE 101=SWITCHING_PROTOCOLS 102=PROCESSING 103=EARLY_HINTS 200=OK 201=CREATED 202=ACCEPTED
  203=NON_AUTHORITATIVE_INFORMATION 204=NO_CONTENT 205=RESET_CONTENT 206=PARTIAL_CONTENT 207=MULTI_STATUS
  208=ALREADY_REPORTED 226=IM_USED 300=MULTIPLE_CHOICES 301=MOVED_PERMANENTLY 302=FOUND 303=SEE_OTHER
  304=NOT_MODIFIED 305=USE_PROXY 307=TEMPORARY_REDIRECT 308=PERMANENT_REDIRECT 400=BAD_REQUEST 401=UNAUTHORIZED
  402=PAYMENT_REQUIRED 403=FORBIDDEN 404=NOT_FOUND 405=METHOD_NOT_ALLOWED 406=NOT_ACCEPTABLE
  407=PROXY_AUTHENTICATION_REQUIRED 408=REQUEST_TIMEOUT 409=CONFLICT 410=GONE 411=LENGTH_REQUIRED
  412=PRECONDITION_FAILED 413=PAYLOAD_TOO_LARGE 414=URI_TOO_LONG 415=UNSUPPORTED_MEDIA_TYPE
  416=RANGE_NOT_SATISFIABLE 417=EXPECTATION_FAILED 418=TEAPOT 421=MISDIRECTED_REQUEST 422=UNPROCESSABLE_ENTITY
  423=LOCKED 424=FAILED_DEPENDENCY 425=TOO_EARLY 426=UPGRADE_REQUIRED 428=PRECONDITION_REQUIRED
  429=TOO_MANY_REQUESTS 431=REQUEST_HEADER_FIELDS_TOO_LARGE 451=UNAVAILABLE_FOR_LEGAL_REASONS
  500=INTERNAL_SERVER_ERROR 501=NOT_IMPLEMENTED 502=BAD_GATEWAY 503=SERVICE_UNAVAILABLE 504=GATEWAY_TIMEOUT
  505=HTTP_VERSION_NOT_SUPPORTED 506=VARIANT_ALSO_NEGOTIATES 507=INSUFFICIENT_STORAGE 508=LOOP_DETECTED
  509=BANDWIDTH_LIMIT_EXCEEDED 510=NOT_EXTENDED 511=NETWORK_AUTHENTICATION_REQUIRED`;

const wordsOf = (list: string): string[] => list.trim().split(/\s+/);
const keyOf = (word: string): string => word.replace(':', '').replaceAll('-', '_').toUpperCase();

export const constants: Record<string, string | number> = { ...numbers, ...codes };
for (const name of wordsOf(HEADERS)) constants[`HTTP2_HEADER_${keyOf(name)}`] = name;
for (const name of wordsOf(METHODS)) constants[`HTTP2_METHOD_${keyOf(name)}`] = name;
for (const entry of wordsOf(STATUSES)) constants[`HTTP_STATUS_${entry.slice(4)}`] = Number(entry.slice(0, 3));

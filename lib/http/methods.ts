import { methodNames } from 'native:http_parser';

// llhttp also knows the methods of RTSP, which lie between these two, and HTTP/2's preface.
export const METHODS = methodNames.toSpliced(
  methodNames.indexOf('PRI'),
  methodNames.indexOf('QUERY') - methodNames.indexOf('PRI'),
);

import { StringDecoder } from '../buffer/string-decoder.ts';

export default { StringDecoder };

import { querystring } from '../url/querystring.ts';

export default querystring;

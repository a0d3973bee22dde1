import { promises } from '../../fs/promises.ts';

export default promises;

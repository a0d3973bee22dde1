import { Domain, domains } from '../async/domain.ts';

const create = (): Domain => new Domain();

export default Object.assign(domains, { Domain, createDomain: create, create });

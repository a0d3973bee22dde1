import { constants as ciphers } from '../crypto/constants.ts';
import { constants as files } from '../fs/constants.ts';
import { constants as system } from '../os/constants.ts';

export default Object.freeze({
  ...system.dlopen,
  ...system.errno,
  ...system.priority,
  ...system.signals,
  ...files,
  ...ciphers,
});

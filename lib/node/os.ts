import { constants } from '../os/constants.ts';
import { cpus, facts, getPriority, loadavg, networkInterfaces, setPriority, userInfo } from '../os/os.ts';

const readOnly = (value: unknown, configurable: boolean): PropertyDescriptor => ({
  value,
  configurable,
  enumerable: true,
});

export default Object.defineProperties(
  { ...facts, cpus, getPriority, loadavg, networkInterfaces, setPriority, userInfo },
  { constants: readOnly(constants, false), EOL: readOnly('\n', true), devNull: readOnly('/dev/null', true) },
);

// What the program hears of descriptors that it did not look after.
import { Guard, hooks } from 'native:file_ownership';
import { ERR_INVALID_STATE } from '../core/errors.ts';
import { emitWarning } from '../process/warnings.ts';

hooks.onCollected = (fd, isFolder) => {
  if (isFolder) return emitWarning('Closing directory handle on garbage collection');
  const message =
    'A FileHandle object was closed during garbage collection. This used to be allowed with a deprecation ' +
    `warning but is now considered an error. Please close FileHandle objects explicitly. File descriptor: ${fd}`;
  throw Object.assign(ERR_INVALID_STATE(''), { message });
};

hooks.onStrayDescriptor = (fd, isOpening) => {
  emitWarning(
    `File descriptor ${fd} ${isOpening ? 'opened in unmanaged mode twice' : 'closed but not opened in unmanaged mode'}`,
  );
};

export { Guard };

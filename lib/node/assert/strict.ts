export { strict as default } from '../../assert/assert.ts';

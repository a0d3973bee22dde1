export { assert as default } from '../assert/assert.ts';

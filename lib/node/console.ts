export { console as default } from '../console/setup.ts';

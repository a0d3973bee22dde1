export { callPaused } from 'native:inspector';

import { defineLazy } from '../core/properties.ts';
import { classes } from './classes.ts';

defineLazy(globalThis, classes, false);

import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';

defineLazy(globalThis, { Navigator: () => load('os/navigator').Navigator }, false);
defineLazy(globalThis, { navigator: () => load('os/navigator').navigator });

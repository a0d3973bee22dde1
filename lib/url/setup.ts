import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';

defineLazy(
  globalThis,
  {
    URL: () => load('url/url').URL,
    URLPattern: () => load('url/pattern').URLPattern,
    URLSearchParams: () => load('url/search-params').URLSearchParams,
  },
  false,
);

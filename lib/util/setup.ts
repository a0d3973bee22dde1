// It is no standard, so Node hides it.
Reflect.deleteProperty(Intl, 'v8BreakIterator');

export {};

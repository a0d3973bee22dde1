/**
 * A server's method for `--drain`: stop accepting, and end each connection as soon as that loses nothing.
 * The server must emit 'close' once all have gone. The program may have closed it already.
 */
export const kDrain = Symbol('drain');

/** For how many milliseconds an idle connection then stays open, in case a request is already on its way. */
export const IDLE_GRACE = 1000;

/** How long draining may take if `--drain` has no value. */
export const DEFAULT_SECONDS = 25;

/** Set before the program's own handlers run, so that a server which they close drains too. */
export const draining = { hasBegun: false };

// All times are in milliseconds.

/** Returns the time since the runtime began. */
export function now(): number;
/** Returns when the runtime began, since 1970. */
export function timeOrigin(): number;
export function loopTimes(): [idle: number, active: number];

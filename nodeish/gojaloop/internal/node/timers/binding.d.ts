/** Stands for a Go object. */
export interface NativeTimer { readonly nativeTimer: never }
/** Stands for a Go object. */
export interface NativeImmediate { readonly nativeImmediate: never }

/** The arguments save a closure, which costs goja nearly a kilobyte. */
export function setTimer<Args extends unknown[]>(callback: (...args: Args) => void, milliseconds: number, repeats: boolean, ...args: Args): NativeTimer;
export function clearTimer(timer: NativeTimer): void;
export function refreshTimer(timer: NativeTimer): void;
export function refTimer(timer: NativeTimer): void;
export function unrefTimer(timer: NativeTimer): void;

export function setImmediate(callback: () => void): NativeImmediate;
export function clearImmediate(immediate: NativeImmediate): void;
export function refImmediate(immediate: NativeImmediate): void;
export function unrefImmediate(immediate: NativeImmediate): void;

/** Calls callback from a promise job, and makes an uncaught error of its throw. */
export function runMicrotask(callback: () => void): void;

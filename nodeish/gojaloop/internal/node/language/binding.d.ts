/** A frame of a stack. A built-in function's has no file, and line 0. */
export type Place = [functionName: string, file: string, line: number, column: number, text: string];
/** Stands for a Go object. */
export interface Reference { readonly reference: never }

/** Rewrites in V8's format the stack of an error that goja itself has thrown. */
export function adoptStack(error: object): void;
/** The frames outside the innermost call of callee. */
export function placesAfter(callee: Function, most: number): Place[];
/** The text of the line that called callee, which is empty if unknown, and the column of the call. */
export function callerLine(callee: Function): [line: string, column: number] | undefined;
/** Rewrites a pattern for the flag v into one for the flag u, unless there is a refusal. */
export function translateSets(pattern: string, flags: string): [pattern: string, refusal: string];
/** Returns whether the stack overflowed, which no script can catch. */
export function callCatchingOverflow(callback: Function): boolean;

export function refer(target: WeakKey): Reference;
export function dereference(reference: Reference): WeakKey | undefined;
/** Calls callback some time after target has been collected. Returns a number for unwatch. */
export function watch(target: WeakKey, callback: () => void): number;
export function unwatch(id: number): void;
/** Blocks the loop. */
export function sleep(milliseconds: number): void;

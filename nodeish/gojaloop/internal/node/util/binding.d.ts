export type Kind = 'Object' | 'Array' | 'Arguments' | 'Error' | 'Map' | 'Set' | 'WeakMap' | 'WeakSet' | 'MapIterator' | 'SetIterator'
  | 'Generator' | 'Date' | 'RegExp' | 'Promise' | 'Proxy' | 'String' | 'Number' | 'Boolean' | 'Symbol' | 'BigInt' | 'ArrayBuffer'
  | 'DataView' | 'TypedArray' | 'Function' | 'Class' | 'GeneratorFunction' | 'AsyncFunction';

/** What an object was made as, whatever its prototype. A primitive has no kind. */
export function kindOf(value: unknown): Kind | undefined;
/** The own string keys of an array, typed array or boxed string, without its indices and an array's length. */
export function namedKeys(list: object): string[];
export function promiseState(promise: object): ['pending' | 'fulfilled' | 'rejected', unknown];
/** Undefined for a revoked proxy. */
export function proxyParts(proxy: object): [target: object, handler: unknown] | undefined;
/** What an iterator of a Map or Set would still yield. It does not advance. */
export function remaining(iterator: object): [items: unknown[], areEntries: boolean];
export function sameBytes(a: Uint8Array, b: Uint8Array): boolean;
/** The cells of a terminal that text takes. */
export function width(text: string): number;
export function escape(text: string, singleQuotes: boolean): string;
/** Compares the bytes of two Uint32Arrays. Each letter is "=" (in both), "+" (in a) or "-" (in b). */
export function editScript(a: Uint8Array, b: Uint8Array): string;
/** Each of libuv's error numbers, with its name and text. */
export function systemErrors(): [number, [name: string, message: string]][];

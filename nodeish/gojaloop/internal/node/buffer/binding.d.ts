export type Encoding = 'utf8' | 'utf16le' | 'latin1' | 'ascii' | 'hex' | 'base64' | 'base64url';

export function encode(text: string, encoding: Encoding): ArrayBuffer;
export function decode(bytes: Uint8Array, start: number, end: number, encoding: Encoding): string;
export function utf8Length(text: string): number;
/** Writes whole characters, and returns the number of bytes. */
export function write(bytes: Uint8Array, start: number, end: number, text: string, encoding: Encoding): number;
/** Returns the decoded text, or what is wrong with the input. */
export function atob(text: string): string | [fault: string];
export function isUtf8(bytes: Uint8Array): boolean;
export function isAscii(bytes: Uint8Array): boolean;

/** Stands for a Go object. */
export interface NativeDecoder { readonly nativeDecoder: never }
export function newDecoder(label: string): [decoder: NativeDecoder, name: string] | undefined;
/** Returns undefined if fatal and the bytes are ill-formed. */
export function decodeText(decoder: NativeDecoder, bytes: Uint8Array, last: boolean, fatal: boolean): string | undefined;

/** Copies as much as fits, and returns how much that is. */
export function copy(target: Uint8Array, start: number, end: number, source: Uint8Array, sourceStart: number, sourceEnd: number): number;
export function compare(a: Uint8Array, aStart: number, aEnd: number, b: Uint8Array, bStart: number, bEnd: number): number;
/** If wide, only even places count. */
export function search(bytes: Uint8Array, needle: Uint8Array, from: number, forward: boolean, wide: boolean): number;
export function fill(bytes: Uint8Array, start: number, end: number, pattern: Uint8Array): void;
/** Reverses each group of size bytes. */
export function swap(bytes: Uint8Array, size: number): void;

export function readInteger(bytes: Uint8Array, start: number, end: number, littleEndian: boolean, signed: boolean): number;
export function writeInteger(bytes: Uint8Array, start: number, end: number, littleEndian: boolean, value: number): void;
export function readFloat(bytes: Uint8Array, start: number, end: number, littleEndian: boolean): number;
export function writeFloat(bytes: Uint8Array, start: number, end: number, littleEndian: boolean, value: number): void;

/** Whether the nearest caller that is not built in is under node_modules. */
export function calledFromPackage(): boolean;

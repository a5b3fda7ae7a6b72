/** Stands for a Go object. */
export interface Codec { readonly codec: never }

/** "either" is gzip or zlib, as the data says. */
export type Format = 'raw' | 'zlib' | 'gzip' | 'either' | 'brotli' | 'zstd';

/** After more, step is due again without input. Surplus means that the data ended before the input did. */
export type Progress = [output: ArrayBuffer, used: number, more: boolean, surplus: boolean];

/** windowBits may be 0 and pledgedSize -1, for none. */
export function open(format: Format, compresses: boolean, windowBits: number, dictionary: Uint8Array, checksum: boolean, pledgedSize: number): Codec;

/**
 * flush is 0 for none, 1 for sync, 2 for full, 3 for an end that may come too soon, and 4 for the end.
 * Level -2 is deflate without matches.
 */
export function step(done: undefined, codec: Codec, input?: Uint8Array, flush?: number, level?: number): Progress;
export function step(done: (error: Error | null, progress: Progress) => void, codec: Codec, input?: Uint8Array, flush?: number, level?: number): void;

export function close(codec: Codec): void;
export function crc32(data: string | Uint8Array, before: number): number;

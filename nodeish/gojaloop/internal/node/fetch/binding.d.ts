/** A field has its text as content. A file has bytes, a name and a type. */
export type Part = [name: string, content: string | ArrayBuffer, filename: string, type: string];

/** Returns undefined if the bytes are not multipart/form-data with that boundary. */
export function parseMultipart(bytes: Uint8Array, boundary: string): Part[] | undefined;
/** Returns a boundary that cannot be guessed. */
export function newBoundary(): string;

/** Throws ERR_ACCESS_DENIED unless some address is granted. */
export function requireNetwork(): void;
export function ipVersion(text: string): 0 | 4 | 6;

/** Returns 4, 6, or 0 if the text is no address. */
export function ipVersion(text: string): number;

/** Finds the addresses of a name, in the system's order. version is 4, 6, or 0 for both. */
export function lookup(done: (error: Error | null, addresses: string[]) => void, name: string, version: number, configured: boolean, mapped: boolean, all: boolean): void;

export function lookupService(done: (error: Error | null, names: [host: string, service: string]) => void, address: string, port: number): void;

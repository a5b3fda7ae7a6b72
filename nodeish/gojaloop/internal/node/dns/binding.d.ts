/** Returns 4, 6, or 0 if the text is no address. */
export function ipVersion(text: string): number;

/** Finds the addresses of a name, in the system's order. version is 4, 6, or 0 for both. */
export function lookup(done: (error: Error | null, addresses: string[]) => void, name: string, version: number, configured: boolean, mapped: boolean, all: boolean): void;

export function lookupService(done: (error: Error | null, names: [host: string, service: string]) => void, address: string, port: number): void;

/** The fields are in the order of the wire. */
export type Answer = [type: number, ttl: number, fields: (string | number | ArrayBuffer)[]];

/** answers is undefined if one of them is malformed. */
export type Reply = [code: number, truncated: boolean, answers: Answer[] | undefined];

export type Server = [address: string, port: number];

/** Returns a message with a random ID, or undefined if name is not a domain's. */
export function encodeQuery(name: string, type: number): ArrayBuffer | undefined;

/** Returns undefined unless message has the ID and the question of query. */
export function decodeReply(query: Uint8Array, message: Uint8Array): Reply | undefined;

/** Reads an address with or without a port. */
export function parseServer(text: string): Server | undefined;

/** Returns the addresses of the system's name servers. */
export function systemServers(): string[];

/** Returns the name of an address's PTR records, or undefined if the text is no address. */
export function reverseName(address: string): string | undefined;

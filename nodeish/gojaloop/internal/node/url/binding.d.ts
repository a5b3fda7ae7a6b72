export type Parts = [
  href: string, protocol: string, username: string, password: string, hostname: string, port: string, pathname: string, search: string, hash: string,
];
export type Field = 'protocol' | 'username' | 'password' | 'host' | 'hostname' | 'port' | 'pathname' | 'search' | 'hash';

/** Returns undefined for an invalid URL. */
export function parse(input: string, base?: string): Parts | undefined;
/** Returns the URL as the setter of a field leaves it. */
export function change(href: string, field: Field, value: string): Parts | undefined;
/** Returns '' for an invalid name. */
export function nameToASCII(host: string): string;
export function nameToUnicode(host: string): string;

/** Returns the names and values of a query in turn. */
export function parseForm(query: string): string[];
export function escapeForm(text: string): string;
/** Leaves a percent sign as it is unless two hex digits follow. */
export function unescape(text: string): ArrayBuffer;

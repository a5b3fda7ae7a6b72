/** Stands for a Go object. */
export interface Decoder { readonly decoder: never }

/** Its strings have one character for each byte. */
export interface Head {
  method?: string;
  url?: string;
  statusCode?: number;
  statusMessage?: string;
  versionMinor: 0 | 1;
  rawHeaders: string[];
  keepAlive: boolean;
  upgrade: boolean;
  hasBody: boolean;
  /** Whether an HTTP/1.1 request has an Expect field. */
  expects?: true;
  /** What a server has against a request that is otherwise well formed. */
  flaw?: 'invalidHost' | 'otherCoding' | 'noHost';
}

export type Refusal = [kind: -1, code: string, reason: string];

/** end is the offset up to which the input is used, and last says that the message ends there. */
export type Event =
  | [kind: 0, end: number, last: false, nothing: undefined]
  | [kind: 1, end: number, last: boolean, head: Head]
  | [kind: 2, end: number, last: boolean, bodyBytesBeforeEnd: number]
  | [kind: 3, end: number, last: true, rawTrailers: string[]];

/** The decoder reads requests, and needs no closing. A limit of 0 is the default. */
export function open(maxHeaderBytes: number): Decoder;
export function expectResponse(decoder: Decoder, method: string): void;
export function next(decoder: Decoder, input: Uint8Array, offset: number): Event | Refusal;
export function finish(decoder: Decoder): Refusal | undefined;
export function idle(decoder: Decoder): boolean;

export function isToken(text: string): boolean;
/** Whether text is Latin-1 and has no control character but tab. */
export function isValue(text: string): boolean;
/** Whether a list with commas has the token, in either case. */
export function hasToken(list: string, token: string): boolean;
export function utf8Length(text: string): number;
export function statusTexts(): Record<number, string>;

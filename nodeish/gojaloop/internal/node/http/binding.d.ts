import { Handler } from './parser.js';
import { HeaderList, OutgoingMessage } from './types.js';

/** Stands for a Go object. */
export interface Decoder { readonly decoder: never }

/** What the decoder has made of a head. Heads that are alike share one such object. */
export interface Traits {
  readonly versionMinor: 0 | 1;
  readonly keepAlive: boolean;
  readonly upgrade: boolean;
  readonly hasBody: boolean;
  /** Whether an HTTP/1.1 request has an Expect field. */
  readonly expects: boolean;
  /** What a server has against a request that is otherwise well formed. */
  readonly flaw: '' | 'invalidHost' | 'otherCoding' | 'noHost';
}

export type Refusal = [code: string, reason: string];

/** The decoder reads requests, and needs no closing. A limit of 0 is the default. */
export function open(maxHeaderBytes: number): Decoder;
export function expectResponse(decoder: Decoder, method: string): void;
/**
 * Tells handler what is in the first length bytes of input, and returns how many it has used.
 * It calls partOf for each piece of a body.
 */
export function decode(
  decoder: Decoder, handler: Handler, input: Uint8Array, length: number, partOf: (input: Uint8Array, start: number, end: number) => Uint8Array,
): number | Refusal;
/** Makes decode return after the present event. */
export function stop(decoder: Decoder): void;
/** Makes decode fail, now and from now on. The first refusal stands. */
export function refuse(decoder: Decoder, code: string, reason: string): void;
/** Says that the input has ended, and tells handler if that ends a body. A refusal of decode's is not repeated. */
export function finish(decoder: Decoder, handler: Handler | null): Refusal | undefined;
/** Whether the decoder stands between two messages. */
export function idle(decoder: Decoder): boolean;

/**
 * Sets the _header of a message, and the properties that follow from its fields. A list of fields must be flat.
 * Returns whether there is an Expect field.
 */
export function storeHead(message: OutgoingMessage, firstLine: string, fields: HeaderList | OutgoingMessage['_fields'] | undefined, isList: boolean): boolean;

export function isToken(text: string): boolean;
/** Whether text is Latin-1 and has no control character but tab. */
export function isValue(text: string): boolean;
/** Whether name is a token, and value a number or a string that passes isValue. */
export function isPlainField(name: unknown, value: unknown): boolean;
/** Whether a list with commas has the token, in either case. */
export function hasToken(list: string, token: string): boolean;
export function utf8Length(text: string): number;
export function statusTexts(): Record<number, string>;

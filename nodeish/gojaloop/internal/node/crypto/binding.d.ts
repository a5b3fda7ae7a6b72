/** Stands for a Go object. */
export interface Hasher { readonly hasher: never }
/** Stands for a Go object. */
export interface Crypter { readonly crypter: never }
/** Stands for a Go object: an asymmetric key. */
export interface NativeKey { readonly nativeKey: never }

/** A string counts as UTF-8. */
export type Data = string | Uint8Array;
export type Kind = 'rsa' | 'ec' | 'ed25519' | 'x25519';
export type Done<Result> = (error: Error | null, result: Result) => void;

/** Runs in the thread pool if it is given a callback, and then returns nothing. */
type Job<Args extends unknown[], Result = ArrayBuffer> = (done: Done<Result> | undefined, ...args: Args) => Result;

export function fillRandom(target: Uint8Array): void;
export const randomBytes: Job<[size: number]>;
/** Takes the same time wherever the two differ. */
export function equal(a: Uint8Array, b: Uint8Array): boolean;

export function hashNames(): string[];
export function hashSize(name: string): number;
/** size is -1 for the usual one. */
export function newHash(name: string, size: number): Hasher;
export function copyHash(hasher: Hasher, size: number): Hasher;
export function newHmac(name: string, key: Data): Hasher;
export function updateHash(hasher: Hasher, data: Data): void;
export function sum(hasher: Hasher): ArrayBuffer;
export const digest: Job<[name: string, data: Data, hmacKey?: Uint8Array]>;

export const pbkdf2: Job<[hash: string, password: Data, salt: Data, rounds: number, size: number]>;
export const hkdf: Job<[hash: string, secret: Data, salt: Data, info: Data, size: number]>;
export const scrypt: Job<[password: Data, salt: Data, size: number, N: number, r: number, p: number, maxmem: number]>;

export function newCipher(family: string, mode: string, key: Uint8Array, iv: Uint8Array, decrypts: boolean): Crypter;
export function authenticate(crypter: Crypter, additional: Uint8Array): void;
export function updateCipher(crypter: Crypter, data: Data, padded: boolean): ArrayBuffer;
/** Returns the last of the output, or the whole tag of an authenticated cipher. */
export function finishCipher(crypter: Crypter, padded: boolean): ArrayBuffer;

export function parseKey(data: Data, isPEM: boolean, mustBePrivate: boolean, passphrase?: Uint8Array): NativeKey;
/** cipher is empty for none. */
export function encodeKey(key: NativeKey, structure: string, asPEM: boolean, cipher: string, passphrase?: Uint8Array): ArrayBuffer;
export function parseJWK(json: string, isPrivate: boolean): NativeKey;
export function encodeJWK(key: NativeKey): string;
/** Takes a scalar or seed if isPrivate, and otherwise a point. */
export function rawKey(curve: string, bytes: Uint8Array, isPrivate: boolean): NativeKey;
export function publicKey(key: NativeKey): NativeKey;
export function describeKey(key: NativeKey): [kind: Kind, isPrivate: boolean, curve: string, bits: number, exponent: number];
/** Returns NIST's name. */
export function curveName(name: string): string;
export const generateKey: Job<[kind: Kind, curve: string, bits: number], NativeKey>;

export type Signing = [key: NativeKey, hash: string | undefined, data: Data, isDigest: boolean, padding: number, saltLength: number, fixedSize: boolean];
export const sign: Job<Signing>;
export const verify: Job<[...Signing, signature: Uint8Array], boolean>;
export const cryptRSA: Job<[key: NativeKey, operation: string, padding: number, hash: string, label: Uint8Array, data: Data]>;
export const agree: Job<[own: NativeKey, other: NativeKey]>;

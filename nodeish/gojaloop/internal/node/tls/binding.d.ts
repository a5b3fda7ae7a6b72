/** These stand for Go objects. */
export interface Context { readonly context: never }
export interface Session { readonly session: never }

/** Versions, suites and curves have their numbers on the wire, the lists in big-endian pairs. An empty list is Go's default. */
export function newContext(minVersion: number, maxVersion: number, suites: Uint8Array, curves: Uint8Array): Context;
/** Replaces the system's roots, or adds to them. It comes before addIdentity, which completes chains from them. */
export function trust(context: Context, pem: string, keepSystem: boolean, allowPartialChains: boolean, isOption: boolean): void;
/** Returns whether one of the keys, in PKCS #8, is that of the chain. */
export function addIdentity(context: Context, pem: string, ...keys: Uint8Array[]): boolean;
/** As PEM. Empty where the system keeps them in no file. */
export function systemCertificates(): string;

/** serverName and protocols are a client's. clientAuth is a server's: 1 asks for a certificate, and 2 insists. */
export function open(context: Context, isServer: boolean, serverName: string, protocols: Uint8Array, clientAuth: number): Session;
/** Runs the handshake. Returns 0 if it needs input, 1 if the client's hello needs an answer, and 2 when it is over. */
export function advance(session: Session, input: Uint8Array): 0 | 1 | 2;
export function hello(session: Session): [serverName: string, ...protocols: string[]];
export function answer(session: Session, context: Context, protocols: Uint8Array, refuseProtocols: boolean): void;
/** Takes what is to be sent, which after a failure is an alert. */
export function output(session: Session): ArrayBuffer | undefined;
/** Takes the lines of a key log. */
export function secrets(session: Session): string[];
export function close(session: Session): void;

// The rest need a handshake that has succeeded.
export function facts(session: Session): [version: number, suite: number, curve: number, protocol: string, ocsp: ArrayBuffer | undefined];
/** Checks the peer's chain, but not its name. */
export function verify(session: Session): [code: string, message: string] | undefined;
/** The peer's certificate and its issuers, as verify found them. */
export function chain(session: Session): ArrayBuffer[];
export function ownCertificate(session: Session): ArrayBuffer | undefined;
export function decrypt(session: Session, input: Uint8Array): [plain: ArrayBuffer | undefined, reply: ArrayBuffer | undefined, ended: boolean, error: Error | null];
export function encrypt(session: Session, data: string | Uint8Array): ArrayBuffer;
/** Puts close_notify in the output. */
export function shutdown(session: Session): void;
export function exportKey(session: Session, length: number, label: string, context?: Uint8Array): ArrayBuffer;

/** Returns the fields of a certificate as JSON. */
export function describe(der: Uint8Array): string;

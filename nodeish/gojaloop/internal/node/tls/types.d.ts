// The shapes of TLSSocket and Server. They are plain functions at run time, so that Server.call(this) works.
import * as net from '../net/types.js';
import { Duplex } from '../stream/types.js';
import { SecureContext } from './context.js';
import { Link } from './link.js';

/** What carries the records: a net.Socket, or any other Duplex. */
export type Transport = Duplex & Partial<Omit<net.Socket, keyof Duplex>>;
export type Names = Record<string, string | string[] | undefined>;

export interface Certificate {
  subject?: Names;
  issuer?: Names;
  subjectaltname?: string;
  issuerCertificate?: Certificate;
}

export interface ContextOptions {
  ca?: unknown;
  cert?: unknown;
  key?: unknown;
  passphrase?: unknown;
  ciphers?: unknown;
  ecdhCurve?: unknown;
  minVersion?: unknown;
  maxVersion?: unknown;
  secureProtocol?: unknown;
  secureOptions?: unknown;
  sessionTimeout?: unknown;
  ticketKeys?: unknown;
  allowPartialTrustChain?: boolean;
  pfx?: unknown;
  crl?: unknown;
  sigalgs?: unknown;
  clientCertEngine?: unknown;
  privateKeyEngine?: unknown;
  privateKeyIdentifier?: unknown;
  pskCallback?: unknown;
}

export type SNICallback = (name: string, done: (error?: unknown, context?: unknown) => void) => void;
export type ALPNCallback = (offer: { servername: string | false; protocols: string[] }) => string | undefined;

export interface Options extends ContextOptions, net.Options {
  socket?: Transport;
  isServer?: boolean;
  server?: net.Server;
  secureContext?: unknown;
  servername?: string | null;
  requestCert?: boolean;
  requestOCSP?: boolean;
  rejectUnauthorized?: boolean;
  checkServerIdentity?(name: string, certificate: Certificate): unknown;
  ALPNProtocols?: unknown;
  ALPNCallback?: ALPNCallback;
  SNICallback?: SNICallback;
  handshakeTimeout?: number;
  minDHSize?: number;
}

export class TLSSocket extends net.Socket {
  constructor(transport?: Transport | null, options?: Options);
  _link: Link;
  _tlsOptions: Options;
  _secureEstablished: boolean;
  encrypted: true;
  secureConnecting: boolean;
  authorized: boolean;
  authorizationError: unknown;
  alpnProtocol: string | false | null;
  servername: string | false | null;
  readonly ssl: Link | null;
  _start(): void;
  setServername(name: string): void;
  getPeerCertificate(detailed?: boolean): Certificate | null;
  getCertificate(): Certificate | null;
  getProtocol(): string | null;
  getCipher(): { name: string; standardName: string; version: string } | null | undefined;
  getEphemeralKeyInfo(): object | null;
  exportKeyingMaterial(length: number, label: string, context?: Uint8Array): Uint8Array;
  getSession(): undefined;
  getTLSTicket(): undefined;
  setSession(): void;
  isSessionReused(): boolean;
  disableRenegotiation(): void;
}

export class Server extends net.Server {
  constructor(options?: Options | Function | null, listener?: Function);
  _sharedCreds: SecureContext;
  _contexts: [RegExp, SecureContext][];
  _handshakeTimeout: number;
  _SNICallback: SNICallback | undefined;
  ALPNProtocols: Uint8Array | undefined;
  ALPNCallback: ALPNCallback | undefined;
  requestCert: boolean;
  rejectUnauthorized: boolean;
  setSecureContext(options: ContextOptions): void;
  addContext(name: string, context: ContextOptions | SecureContext): void;
}

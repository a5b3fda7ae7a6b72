// The shapes of the messages. They are plain functions at run time, so that ServerResponse.call(this) works.
import { EventEmitter } from '../events/emitter.js';
import { Callback, Duplex, Readable, Stream, Writing } from '../stream/types.js';

/** A net.Socket, or any other Duplex. */
export type Socket = Duplex & {
  _httpMessage?: OutgoingMessage | null;
  parser?: import('./parser.js').Parser | null;
  server?: unknown;
  connecting?: boolean;
  _hadError?: boolean;
  timeout?: number;
  setTimeout?(milliseconds: number, callback?: () => void): unknown;
  setNoDelay?(on?: boolean): unknown;
  setKeepAlive?(on?: boolean, delay?: number): unknown;
  destroySoon?(): void;
  ref?(): unknown;
  unref?(): unknown;
};

export type HeaderValue = string | number | readonly (string | number)[];
/** An object, a flat list of names and values, or a list of pairs. */
export type HeaderList = Record<string, HeaderValue> | readonly unknown[];
export type ReceivedHeaders = Record<string, string | string[] | undefined>;
export type ParseError = Error & { code: string; reason: string; bytesParsed: number; rawPacket?: Uint8Array };
export type Output = { data: string | Uint8Array; encoding: string | undefined; callback: Callback | undefined };

export class IncomingMessage extends Readable {
  constructor(socket?: Socket | null);
  socket: Socket;
  connection: Socket;
  client: Socket;
  httpVersionMajor: number | null;
  httpVersionMinor: number | null;
  httpVersion: string | null;
  complete: boolean;
  aborted: boolean;
  upgrade: boolean | null;
  joinDuplicateHeaders: boolean;
  rawHeaders: string[];
  rawTrailers: string[];
  headers: ReceivedHeaders;
  trailers: ReceivedHeaders;
  headersDistinct: Record<string, string[]>;
  trailersDistinct: Record<string, string[]>;
  url: string;
  method: string | null;
  statusCode: number | null;
  statusMessage: string | null;
  req?: OutgoingMessage;
  _consuming: boolean;
  _dumped: boolean;
  /** How far the stream is while _readableState has not been made, and null once it has. */
  _stage: 'open' | 'ended' | 'closed' | null;
  setTimeout(milliseconds: number, callback?: () => void): this;
  _addHeaderLine(name: string, value: string, into: ReceivedHeaders): void;
  _dump(): void;
}

export interface OutgoingOptions {
  highWaterMark?: number;
  rejectNonStandardBodyWrites?: boolean;
}

export class OutgoingMessage extends Stream {
  constructor(options?: OutgoingOptions);
  socket: Socket | null;
  connection: Socket | null;
  outputData: Output[];
  outputSize: number;
  destroyed: boolean;
  finished: boolean;
  chunkedEncoding: boolean;
  shouldKeepAlive: boolean;
  useChunkedEncodingByDefault: boolean;
  maxRequestsOnConnectionReached: boolean;
  sendDate: boolean;
  strictContentLength: boolean;
  statusCode?: number;
  /** Set by a client. With one, a request may announce keep-alive although its body has no frame. */
  agent?: unknown;
  readonly errored: unknown;
  readonly closed: boolean;
  readonly headersSent: boolean;

  /** The fields that have been set, by their names in lower case. */
  _fields: Record<string, [name: string, value: HeaderValue]> | null;
  _uniqueHeaders: Set<string> | null;
  _header: string | null;
  _headerSent: boolean;
  _trailer: string;
  _hasBody: boolean;
  /** The connection ends after this message. */
  _last: boolean;
  _closed: boolean;
  _errored: unknown;
  _needDrain: boolean;
  /** The connection of a server that made this message. */
  _owner: import('./connection.js').Connection | null;
  _corked: number;
  _highWaterMark?: number;
  _rejectsBody: boolean;
  _contentLength: number | null;
  _bodyLength: number;
  _removedConnection: boolean;
  _removedContLen: boolean;
  _removedTE: boolean;
  _defaultKeepAlive: boolean;
  _keepAliveTimeout: number;
  _maxRequestsPerSocket: number | null;

  setHeader(name: string, value: HeaderValue): this;
  setHeaders(headers: unknown): this;
  appendHeader(name: string, value: HeaderValue): this;
  getHeader(name: string): HeaderValue | undefined;
  getHeaders(): Record<string, HeaderValue>;
  getHeaderNames(): string[];
  getRawHeaderNames(): string[];
  hasHeader(name: string): boolean;
  removeHeader(name: string): void;
  addTrailers(headers: HeaderList): void;
  flushHeaders(): void;
  setTimeout(milliseconds: number, callback?: () => void): this;
  destroy(error?: unknown): this;

  _implicitHeader(): void;
  _renderHeaders(): Record<string, HeaderValue>;
  _storeHeader(firstLine: string, headers?: HeaderList | OutgoingMessage['_fields']): void;
  _send(data: string | Uint8Array, encoding?: string, callback?: Callback): boolean;
  _writeRaw(data: string | Uint8Array, encoding?: string, callback?: Callback): boolean;
  _flush(): void;
  _flushOutput(socket: Socket): boolean | undefined;
  _drained(): void;
  _finish(): void;
}
export interface OutgoingMessage extends Writing {}

export class ServerResponse extends OutgoingMessage {
  constructor(request: IncomingMessage, options?: OutgoingOptions);
  req: IncomingMessage;
  statusCode: number;
  statusMessage: string | undefined;
  /** The request of a server's response, whatever a script does to req. */
  _request: IncomingMessage;
  _sent100: boolean;
  _expect_continue: boolean;
  assignSocket(socket: Socket): void;
  detachSocket(socket: Socket): void;
  writeContinue(callback?: Callback): void;
  writeProcessing(callback?: Callback): void;
  writeEarlyHints(hints: Record<string, unknown>, callback?: Callback): void;
  writeHead(status: number, reason?: string | HeaderList, headers?: HeaderList): this;
  writeHeader: ServerResponse['writeHead'];
}

export interface ServerOptions {
  IncomingMessage?: typeof IncomingMessage;
  ServerResponse?: typeof ServerResponse;
  maxHeaderSize?: number;
  requestTimeout?: number;
  headersTimeout?: number;
  keepAliveTimeout?: number;
  keepAliveTimeoutBuffer?: number;
  connectionsCheckingInterval?: number;
  insecureHTTPParser?: boolean;
  requireHostHeader?: boolean;
  joinDuplicateHeaders?: boolean;
  rejectNonStandardBodyWrites?: boolean;
  optimizeEmptyRequests?: boolean;
  shouldUpgradeCallback?(request: IncomingMessage): unknown;
  uniqueHeaders?: unknown;
  noDelay?: boolean;
  keepAlive?: boolean;
  keepAliveInitialDelay?: number;
  highWaterMark?: number;
}

/** It has the members of net.Server too. */
export class Server extends EventEmitter {
  constructor(options?: ServerOptions | Function | null, listener?: Function);
  maxHeaderSize: number | undefined;
  requestTimeout: number;
  headersTimeout: number;
  keepAliveTimeout: number;
  keepAliveTimeoutBuffer: number;
  connectionsCheckingInterval: number;
  requireHostHeader: boolean;
  joinDuplicateHeaders: boolean | undefined;
  rejectNonStandardBodyWrites: boolean;
  httpAllowHalfOpen: boolean;
  timeout: number;
  maxHeadersCount: number | null;
  maxRequestsPerSocket: number | null;
  _settings: {
    IncomingMessage: typeof IncomingMessage;
    ServerResponse: typeof ServerResponse;
    uniqueHeaders: Set<string> | null;
    optimizeEmptyRequests: boolean;
    responseOptions: OutgoingOptions;
    connections: Set<import('./connection.js').Connection>;
    sweeper: unknown;
  };
  shouldUpgradeCallback(request: IncomingMessage): unknown;
  close(callback?: Callback): this;
  closeAllConnections(): void;
  closeIdleConnections(): void;
  setTimeout(milliseconds: number, callback?: () => void): this;
}

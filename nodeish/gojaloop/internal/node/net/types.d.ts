// The shapes of Socket and Server. They are plain functions at run time, so that Socket.call(this) works.
import { EventEmitter } from '../events/emitter.js';
import { Callback, Duplex, Options as StreamOptions, Signal } from '../stream/types.js';
import { NativeTimer as Timer } from '../timers/binding';
import { BlockList } from './block_list.js';
import { Handle } from './handle.js';

export type Address = { address: string; family: string; port: number };
export type Found = { address: string; family: number };
export type Lookup = (
  host: string,
  options: { family?: number | string; hints?: number; all?: boolean },
  done: (error: Error | null, found: string | Found[], family?: number) => void,
) => void;

/** Where a server listens. addressType is 4, 6, or -1 for a path. */
export interface Place {
  address: string | null;
  port?: number;
  addressType?: number;
  fd?: number;
  backlog?: number;
  ipv6Only?: boolean;
  reusePort?: boolean;
  readableAll?: boolean;
  writableAll?: boolean;
}

export interface OnRead {
  buffer: Uint8Array | (() => Uint8Array);
  callback(count: number, buffer: Uint8Array): unknown;
}

/** The options of the constructors, of connect and of listen, which callers often share. */
export interface Options extends StreamOptions {
  fd?: number;
  handle?: Handle;
  _handle?: Handle;
  manualStart?: boolean;
  pauseOnCreate?: boolean;
  pauseOnConnect?: boolean;
  onread?: OnRead;
  blockList?: BlockList;
  noDelay?: boolean;
  keepAlive?: boolean;
  keepAliveInitialDelay?: number;
  typeOfService?: number;
  timeout?: number;
  path?: string | null;
  host?: string | null;
  port?: number | string | null;
  localAddress?: string;
  localPort?: number;
  family?: number | string;
  hints?: number;
  lookup?: Lookup;
  autoSelectFamily?: boolean;
  autoSelectFamilyAttemptTimeout?: number;
  backlog?: number;
  exclusive?: boolean;
  ipv6Only?: boolean;
  reusePort?: boolean;
  readableAll?: boolean;
  writableAll?: boolean;
  signal?: Signal;
}

export class Socket extends Duplex {
  constructor(options?: Options | number);
  _handle: Handle | null;
  _host: string | null;
  _parent: Socket | null;
  _server: Server | null;
  _hadError: boolean;
  _peername: Partial<Address> | null;
  _sockname: Partial<Address> | null;
  /** The write that waits for the connection. */
  _pendingData: unknown[] | null;
  _idleTimer: Timer | null;
  /** How much was queued when the timer last looked. */
  _queued: number;
  _referenced: boolean;
  _noDelay: boolean;
  _keepAlive: boolean;
  _keepAliveDelay: number;
  _typeOfService: number | undefined;
  _onread: (OnRead & { next: Uint8Array; rest: Uint8Array | null; paused: boolean }) | null;
  /** The counts of the handle that has closed. */
  _finalCounts: [read: number, written: number] | null;
  /** Calls off the connection that is being made. */
  _stopConnecting: (() => void) | null;
  _relay: import('./relay.js').Relay | null;
  /** The relays into this socket. */
  _feeds: Set<import('./relay.js').Relay> | null;
  server: Server | null;
  blockList: BlockList | undefined;
  connecting: boolean;
  resetAndClosing: boolean;
  timeout: number | undefined;
  autoSelectFamilyAttemptedAddresses: string[] | undefined;
  readonly _connecting: boolean;
  readonly _bytesDispatched: number;
  readonly pending: boolean;
  readonly readyState: string;
  readonly bufferSize: number | undefined;
  readonly bytesRead: number;
  readonly bytesWritten: number | undefined;
  readonly remoteAddress: string | undefined;
  readonly remoteFamily: string | undefined;
  readonly remotePort: number | undefined;
  readonly localAddress: string | undefined;
  readonly localFamily: string | undefined;
  readonly localPort: number | undefined;
  _getpeername(): Partial<Address>;
  _getsockname(): Partial<Address>;
  _onTimeout(): void;
  _unrefTimer(): void;
  address(): Partial<Address>;
  connect(...args: unknown[]): this;
  destroySoon(): void;
  resetAndDestroy(): this;
  ref(): this;
  unref(): this;
  setTimeout(delay: number, callback?: Function): this;
  setNoDelay(enable?: boolean): this;
  setKeepAlive(enable?: boolean, delay?: number): this;
  setTypeOfService(value: number): this;
  getTypeOfService(): number;
}

export class Server extends EventEmitter {
  constructor(options?: Options | Function | null, listener?: Function);
  _handle: Handle | null;
  _connections: number;
  _connectionKey: string | undefined;
  _pipeName: string | undefined;
  /** Changes with each listen and close, so that a late answer to an earlier listen is ignored. */
  _listeningId: number;
  _unref: boolean;
  allowHalfOpen: boolean;
  pauseOnConnect: boolean;
  noDelay: boolean;
  keepAlive: boolean;
  /** In seconds. */
  keepAliveInitialDelay: number;
  highWaterMark: number;
  blockList: BlockList | undefined;
  maxConnections: number | undefined;
  dropMaxConnection: boolean | undefined;
  readonly listening: boolean;
  _emitCloseIfDrained(): void;
  address(): Partial<Address> | string | null;
  listen(...args: unknown[]): this;
  close(callback?: (error?: Error) => void): this;
  getConnections(callback: (error: Error | null, count: number) => void): this;
  ref(): this;
  unref(): this;
  [Symbol.asyncDispose](): Promise<void>;
}

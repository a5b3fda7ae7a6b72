// The shapes of the client. They are plain functions at run time, so that Agent.call(this) works.
import { EventEmitter } from '../events/emitter.js';
import { Signal } from '../stream/types.js';
import { HeaderValue, IncomingMessage, OutgoingMessage, Socket as AnySocket } from './types.js';

export type Socket = AnySocket & { _httpMessage?: ClientRequest | null; _hadError?: boolean };
export type Created = (error?: unknown, socket?: Socket) => void;

/** What the client needs of the module net. */
export interface Net {
  createConnection(...args: unknown[]): Socket;
  isIP(text: string): number;
}

export interface Options {
  agent?: Agent | false | null;
  auth?: string;
  createConnection?(options: Options, done: Created): Socket | undefined;
  defaultPort?: number;
  encoding?: null;
  family?: number;
  headers?: Record<string, HeaderValue> | unknown[];
  highWaterMark?: number;
  host?: string | null;
  hostname?: string | null;
  insecureHTTPParser?: boolean;
  joinDuplicateHeaders?: boolean;
  localAddress?: string;
  maxHeaderSize?: number;
  method?: string | null;
  noDelay?: boolean;
  path?: string | null;
  port?: number | string;
  protocol?: string;
  servername?: string | null;
  setDefaultHeaders?: boolean;
  setHost?: boolean;
  signal?: Signal;
  socketPath?: string;
  timeout?: number;
  uniqueHeaders?: string[];
  _agentKey?: string;
  _defaultAgent?: Agent;
}

export interface AgentOptions extends Options {
  agentKeepAliveTimeoutBuffer?: number;
  keepAlive?: boolean;
  keepAliveMsecs?: number;
  maxFreeSockets?: number;
  maxSockets?: number;
  maxTotalSockets?: number;
  proxyEnv?: Record<string, string | undefined>;
  scheduling?: string;
}

export class Agent extends EventEmitter {
  static defaultMaxSockets: number;
  constructor(options?: AgentOptions);
  options: AgentOptions;
  defaultPort: number;
  protocol: string;
  requests: Record<string, ClientRequest[] | undefined>;
  sockets: Record<string, Socket[] | undefined>;
  freeSockets: Record<string, Socket[] | undefined>;
  keepAlive: boolean;
  keepAliveMsecs: number;
  maxSockets: number;
  maxFreeSockets: number;
  maxTotalSockets: number;
  totalSocketCount: number;
  scheduling: string;
  agentKeepAliveTimeoutBuffer: number;
  getName(options?: Options): string;
  addRequest(request: ClientRequest, options: Options | string, port?: number, localAddress?: string): void;
  createConnection(...args: unknown[]): Socket | undefined;
  createSocket(request: ClientRequest, options: Options, done: Created): void;
  removeSocket(socket: Socket, options: Options): void;
  keepSocketAlive(socket: Socket): boolean;
  reuseSocket(socket: Socket, request: ClientRequest): void;
  destroy(): void;
}

export class ClientRequest extends OutgoingMessage {
  constructor(url?: unknown, options?: unknown, callback?: unknown);
  agent: Agent | undefined;
  socket: Socket | null;
  socketPath: string | undefined;
  method: string;
  path: string;
  host: string;
  protocol: string;
  timeout: number | undefined;
  maxHeaderSize: number | undefined;
  maxHeadersCount: number | null;
  insecureHTTPParser: boolean | undefined;
  joinDuplicateHeaders: boolean | undefined;
  res: IncomingMessage | null;
  parser: import('./parser.js').Parser | null;
  aborted: boolean;
  reusedSocket: boolean;
  upgradeOrConnect: boolean;
  /** The listener for the socket's 'timeout', while there is one. */
  timeoutCb: (() => void) | null;
  /** The response has been read to its end. */
  _ended: boolean;
  _path: string;
  abort(): void;
  onSocket(socket?: Socket, error?: unknown): void;
  setNoDelay(on?: boolean): void;
  setSocketKeepAlive(on?: boolean, delay?: number): void;
  clearTimeout(callback?: () => void): void;
}

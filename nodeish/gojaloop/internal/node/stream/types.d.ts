// The shapes of the streams. They are plain functions at run time, so that Readable.call(this) works.
import { EventEmitter } from '../events/emitter.js';
import { ReadState } from './read_state.js';
import { WriteState } from './write_state.js';

export type Callback = (error?: unknown) => void;
export type Signal = import('../events/abort.js').AbortSignal;
export type Write = { chunk: unknown; encoding: string | undefined; callback: Callback | null };

export interface Options {
  objectMode?: boolean;
  readableObjectMode?: boolean;
  writableObjectMode?: boolean;
  highWaterMark?: number;
  readableHighWaterMark?: number;
  writableHighWaterMark?: number;
  encoding?: string | null;
  defaultEncoding?: string;
  decodeStrings?: boolean;
  emitClose?: boolean;
  autoDestroy?: boolean;
  allowHalfOpen?: boolean;
  readable?: boolean;
  writable?: boolean;
  captureRejections?: boolean;
  signal?: Signal;
  construct?(done: Callback): void;
  read?(size: number): void;
  write?(chunk: unknown, encoding: string, done: Callback): void;
  writev?(writes: Write[], done: Callback): void;
  final?(done: Callback): void;
  transform?(chunk: unknown, encoding: string, done: (error?: unknown, result?: unknown) => void): void;
  flush?(done: (error?: unknown, result?: unknown) => void): void;
  destroy?(error: unknown, done: Callback): void;
}

export class Stream extends EventEmitter {
  constructor(options?: Options);
  pipe<Target>(target: Target, options?: { end?: boolean }): Target;
}

/** What readable and writable streams have in common. */
export class Destroyable extends Stream {
  _readableState?: ReadState;
  _writableState?: WriteState;
  allowHalfOpen?: boolean;
  destroyed: boolean;
  readonly closed: boolean;
  readonly errored: unknown;
  _construct?(done: Callback): void;
  _destroy(error: unknown, done: Callback): void;
  _undestroy(): void;
  destroy(error?: unknown, callback?: Callback): this;
  [Symbol.asyncDispose](): Promise<void>;
}

export class Readable extends Destroyable {
  static from(source: unknown, options?: Options): Readable;
  _readableState: ReadState;
  readable: boolean;
  readableFlowing: boolean | null;
  readonly readableAborted: boolean;
  readonly readableBuffer: unknown[];
  readonly readableDidRead: boolean;
  readonly readableEncoding: string | null;
  readonly readableEnded: boolean;
  readonly readableHighWaterMark: number;
  readonly readableLength: number;
  readonly readableObjectMode: boolean;
  _read(size: number): void;
  read(size?: number): unknown;
  push(chunk?: unknown, encoding?: string): boolean;
  unshift(chunk: unknown, encoding?: string): boolean;
  setEncoding(encoding?: string | null): this;
  isPaused(): boolean;
  pause(): this;
  resume(): this;
  unpipe(target?: unknown): this;
  wrap(source: unknown): this;
  iterator(options?: { destroyOnReturn?: boolean }): AsyncIterableIterator<unknown>;
  [Symbol.asyncIterator](): AsyncIterableIterator<unknown>;
}

/** What an outgoing HTTP message has too, though it is no Writable. */
export interface Writing {
  writable: boolean;
  readonly writableCorked: number;
  readonly writableEnded: boolean;
  readonly writableFinished: boolean;
  readonly writableHighWaterMark: number;
  readonly writableLength: number;
  readonly writableNeedDrain: boolean;
  readonly writableObjectMode: boolean;
  write(chunk: unknown, encoding?: string | Callback | null, callback?: Callback): boolean;
  end(chunk?: unknown, encoding?: string | Callback | null, callback?: Callback): this;
  cork(): void;
  uncork(): void;
}

/** What a Duplex has too, though it does not descend from Writable. */
interface WritableMembers extends Writing {
  readonly writableAborted: boolean;
  readonly writableBuffer: Write[];
  _write(chunk: unknown, encoding: string | undefined, done: Callback): void;
  _writev?(writes: Write[], done: Callback): void;
  _final?(done: Callback): void;
  setDefaultEncoding(encoding: string): this;
}

export class Writable extends Destroyable {
  _writableState: WriteState;
}
export interface Writable extends WritableMembers {}

export class Duplex extends Readable {
  static from(source: unknown): Duplex;
  _writableState: WriteState;
}
export interface Duplex extends WritableMembers {}

export class Transform extends Duplex {
  _transform(chunk: unknown, encoding: string | undefined, done: (error?: unknown, result?: unknown) => void): void;
  _flush?(done: (error?: unknown, result?: unknown) => void): void;
}

type Chained = 'destroy' | 'end' | 'pause' | 'resume' | 'setDefaultEncoding' | 'setEncoding' | 'unpipe' | 'wrap';

/** Another library's stream, an old one or an HTTP message: it may lack any of these. */
export type Foreign = EventEmitter & Partial<Omit<Duplex, keyof EventEmitter | Chained>> & {
  [Name in Chained]?: (...args: Parameters<Duplex[Name]>) => unknown;
} & {
  req?: Foreign;
  socket?: unknown;
  aborted?: boolean;
  _isStdio?: boolean;
  _dumped?: boolean;
  setHeader?: unknown;
  abort?(): void;
  close?(): void;
};

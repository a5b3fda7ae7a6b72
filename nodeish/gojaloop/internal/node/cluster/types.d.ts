import { Place as StreamPlace } from '../net/types.js';
import { Peer } from '../child_process/types';

export interface Emitter {
  emit(name: string, ...args: unknown[]): unknown,
  on(name: string, listener: Function): unknown,
  once(name: string, listener: Function): unknown,
  removeListener(name: string, listener: Function): unknown,
}

/** A ChildProcess in the primary, and `process` in a worker. */
export interface Process extends Emitter, Pick<Peer, 'connected' | 'send' | 'disconnect'> {
  exitCode?: unknown, signalCode?: unknown, kill(signal: string | number): unknown,
}

export interface Worker extends Emitter {
  id: number, state: string, process: Process, exitedAfterDisconnect: boolean | undefined,
  isConnected(): boolean, isDead(): boolean, disconnect(): Worker, destroy(signal?: string | number): void,
}

/** Where to listen. `udp` is set for a datagram socket. */
export interface Place extends StreamPlace { udp?: 'udp4' | 'udp6', reuseAddr?: boolean }

/** A net.Server or a dgram.Socket. */
export interface Owner extends Emitter { close(): unknown, maxConnections?: number, dropMaxConnection?: boolean, _connections?: number }

export interface Closable { close(): void }

/** Closing the handle gives up the share. Its type follows from the place. */
export type Share = (owner: Owner, place: Place, done: (error: Error | null, handle: never) => void) => void;

/** What the primary and a worker say to each other. `seq` asks for an answer, which has it as `ack`. */
export interface Note {
  cmd?: string, act?: string, seq?: number, ack?: number, key?: string, place?: Place, accepted?: boolean,
  error?: { message: string }, local?: { address?: string, family?: string, port?: number }, info?: object,
}

/** The handle is lent: the receiver sends it, and does not close it. */
export type Answer = (note: Note, handle?: Closable) => void;

export interface Settings {
  exec?: string, args?: string[], execArgv?: string[], silent?: boolean, cwd?: string, stdio?: unknown,
  uid?: number, gid?: number, serialization?: string, windowsHide?: boolean,
}

export type Signal = string | number;
export type Stdio = string | unknown[];

export interface Abortable { aborted: boolean, reason?: unknown }

/** What scripts pass to any of the module's functions. */
export interface Options {
  cwd?: unknown, env?: Record<string, unknown>, argv0?: string, stdio?: Stdio, shell?: boolean | string, detached?: boolean,
  uid?: number, gid?: number, windowsHide?: boolean, windowsVerbatimArguments?: boolean, serialization?: string,
  timeout?: number, killSignal?: Signal, signal?: Abortable, maxBuffer?: number, encoding?: string | null, input?: unknown,
  execPath?: string, execArgv?: string[], silent?: boolean,
}

/** What ChildProcess's spawn takes. args starts with the program's name. */
export interface Launch extends Options { file: string, args?: string[], envPairs?: string[], cwd?: string }

export type Output = string | Uint8Array;
export type ExecCallback = (error: Error | null, stdout: Output, stderr: Output) => void;

/** As much of a net.Socket as this module uses. */
export interface Pipe {
  readable: boolean, readableEncoding: string | null,
  on(name: string, listener: (chunk: Output) => void): unknown,
  setEncoding(encoding: string): unknown,
  push(chunk: null): unknown, resume(): unknown, pause(): unknown, destroy(): unknown,
  _handle?: { native?: object, reading?: boolean, readStop(): unknown } | null,
  _readableState?: { reading: boolean, readableListening?: boolean },
}

export interface Control { ref(): void, unref(): void, refCounted(): void, unrefCounted(): void }

/** The emitter at one end of a channel: a ChildProcess, or the child's process. */
export interface Peer {
  connected?: boolean, channel?: Control | null, send?: Function, disconnect?: () => void,
  emit(name: string, ...args: unknown[]): unknown,
  on(name: string, listener: (name: unknown) => void): unknown,
  listenerCount(name: string): number,
}

/** What is said of a handle that travels. A loan numbers a connection that the sender's server still counts. */
export interface Label { type: string, ipv6?: boolean, dgramType?: string, loan?: number }
export interface Envelope extends Label { cmd: string, msg: unknown }
/** A handle that is ready to go. `sent` is called once the channel has its duplicate. */
export interface Parcel { label: Label, native: object, isUDP: boolean, sent(): void }

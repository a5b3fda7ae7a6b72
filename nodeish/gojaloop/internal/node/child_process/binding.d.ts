/** These stand for Go objects. */
export interface Command { readonly command: never }
export interface Child { readonly child: never }
export interface Channel { readonly channel: never }

/** libuv's negative number for an error, or 0. */
export type Errno = number;

/** One of the child's descriptors: a new pipe as the child sees it, a descriptor of the script's, or a socket's native handle. */
export type Slot = 'ignore' | 'input' | 'output' | 'duplex' | 'ipc' | number | object;

export function isGranted(): boolean;

/** Throws without the grant. Each of the args and variables ends in a NUL, and cwd starts from the script's own. */
export function describe(file: string, args: string, variables: string, cwd: string, uid: number | null | undefined, gid: number | null | undefined,
  detached: boolean, hidden: boolean, verbatim: boolean, ...stdio: Slot[]): Command;

/**
 * A relay is a pipe that stands in for a writer of the host's; onRelayEnd is called once for each.
 * An end is a native handle for module net, a Channel, or null.
 */
export function spawn(command: Command, onExit: (code: number, signal: number) => void, onRelayEnd: () => void):
  Errno | [child: Child, pid: number, relays: number, ends: unknown[]];

/** Waits for the child. The timeout is in milliseconds, or 0 for none. */
export function run(command: Command, input: Uint8Array, timeout: number, maxOutput: number, killSignal: number):
  Errno | [errno: Errno, pid: number, code: number, signal: number, outputs: Array<ArrayBuffer | null>];

export function kill(child: Child, signal: number): Errno;
export function refChild(child: Child, referenced: boolean): void;

/** Returns null unless the process has inherited a pipe as fd, and no other runtime has taken it. */
export function openParentChannel(fd: number): Channel | null;
/** Comes before any send. A framed channel carries bytes, and any other lines of text. */
export function listen(channel: Channel, framed: boolean, onMessages: (messages: Array<string | ArrayBuffer>) => void, onEnd: () => void): void;
/** Returns how many bytes wait to be sent, or an Errno, and then done is not called. */
export function send(channel: Channel, message: string | Uint8Array, done?: (errno: Errno) => void, native?: object, isUDP?: boolean): number;
/** Returns the oldest handle that has arrived, as module dgram or module net has it. One of the other kind is closed. */
export function takeHandle(channel: Channel, isUDP: boolean, isIPv6: boolean): (import('../net/binding').Native & import('../dgram/binding').UDP) | undefined;
export function refChannel(channel: Channel, referenced: boolean): void;
/** Closes once all has been sent. */
export function closeChannel(channel: Channel, done: () => void): void;

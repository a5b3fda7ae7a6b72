/** Stands for a Go object. Where it may be undefined, that fails with EBADF. */
export interface UDP { readonly udp: never }

export type Direction = 'send' | 'recv';
export type Option = 'setBroadcast' | 'setMulticastLoopback' | 'setMulticastTTL' | 'setTTL';

/** An implicit bind, to any free port, needs only the grant of some host. The socket then hears none but granted peers. */
export function bind(address: string, port: number, reuseAddr: boolean, reusePort: boolean, ipv6Only: boolean, implicit: boolean): UDP;

/** An IPv4 peer's address is never given as IPv6. */
export function receive(socket: UDP, listener: (error: Error | null, data: ArrayBuffer, address: string, port: number) => void): void;

/** Returns true if the datagram went at once, and then does not call done. */
export function send(socket: UDP | undefined, data: Uint8Array, done: (error: Error | null) => void, address?: string, port?: number): boolean;

export function connect(socket: UDP | undefined, address: string, port: number): void;
export function disconnect(socket: UDP | undefined): void;
export function address(socket: UDP | undefined, remote: boolean): [address: string, port: number];
export function control(socket: UDP, verb: 'ref' | 'unref' | 'close'): void;

/** Returns zeros for no socket. */
export function queued(socket: UDP | undefined): [count: number, bytes: number];

/** A direction stands for the size of its buffer. */
export function setOption(socket: UDP | undefined, name: Option | Direction, value: number): void;
export function bufferSize(socket: UDP | undefined, direction: Direction): number;
export function setInterface(socket: UDP | undefined, address: string): void;
export function setMembership(socket: UDP | undefined, joins: boolean, group: string, via?: string, source?: string): void;

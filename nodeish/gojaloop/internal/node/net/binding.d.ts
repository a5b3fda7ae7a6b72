import { NativeTimer as Timer } from '../timers/binding';

/** Stands for a TCP socket or a pipe. */
export interface Native { readonly stream: never }

/** A system's error. A call that returns one never calls back. What is not granted throws instead. */
export type Failure = [errno: number, code: string, text: string];
type Result = Failure | undefined;

export function open(isPipe: boolean): Native;
/** Fails with EINVAL if the descriptor is neither a socket nor a pipe. */
export function openFD(fd: number): Native | Failure;
export function isTCP(native: Native): boolean;
/** Closes, and calls done, even if the reset fails. */
export function close(native: Native, done: () => void, reset: boolean): Result;
export function ref(native: Native): void;
export function unref(native: Native): void;

export function bind(native: Native, address: string, port: number, ipv6Only?: boolean, reusePort?: boolean): Result;
export function bindPath(native: Native, path: string, readableAll?: boolean, writableAll?: boolean): Result;
export function connect(native: Native, address: string, port: number, done: (failure: Result) => void): Result;
export function dialPath(native: Native, path: string, done: (failure: Result) => void): Result;
export function listen(native: Native, backlog: number, accept: (failure: Result, connection: Native) => void): Result;
export function address(native: Native, remote: boolean): [address: string, family: string, port: number] | undefined;

/** The data is null at the end. A callback gets the receiver, so that a connection needs no closure. */
export function readStart<Receiver>(native: Native, receive: (receiver: Receiver, data: ArrayBuffer | null, failure: Result) => void, receiver: Receiver): Result;
/**
 * Copies each read that fits into buffer, and offers it to take first. What take declines goes to the function of readStart.
 * A receiver of null ends that.
 */
export function lend<Receiver>(native: Native, receiver: Receiver | null, buffer: Uint8Array, take: (receiver: Receiver, length: number) => boolean): void;
export function readStop(native: Native): void;
/**
 * Returns true, and does not call done, if all was sent at once. Each piece, a string or
 * bytes, is followed by whether it is in Latin-1 rather than UTF-8.
 */
export function write<Receiver>(native: Native, done: (receiver: Receiver, failure: Result) => void, receiver: Receiver, ...pieces: unknown[]): true | Result;
export function shutdown(native: Native, done: (failure: Result) => void): Result;
export function count(native: Native, bytes: 'read' | 'written' | 'queued'): number;
/** Has all traffic restart the timer. */
export function watch(native: Native, timer: Timer | null): void;
/** Writes what is read to sink instead of delivering it, until sink does not take all of a piece at once. */
export function relay(native: Native, sink: Native | null): void;

export function noDelay(native: Native, enable: boolean): Result;
/** 0 turns the probes off. */
export function keepAlive(native: Native, seconds: number): Result;
export function setService(native: Native, value: number): Result;
export function service(native: Native): number | Failure;

/** The number of an IPv4 address is that of its mapped form. */
export function parse(text: string): [canonical: string, isIPv6: boolean, number: bigint] | undefined;

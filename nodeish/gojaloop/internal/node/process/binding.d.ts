type Failure = Error & { code?: string, errno?: number };

export function args(): string[];
/** Returns entries such as "NAME=value". */
/** Whether a parent has given this process a channel, and the host lets scripts use it. */
export function isForked(): boolean;
export function environment(): string[];
export function identity(): [platform: string, arch: string, pid: number];
export function ppid(): number;
/** Without the Environment permission, this is the first argument. */
export function execPath(): string;
export function versions(): [uv: string, go: string];
export function accountIds(): [uid: number, euid: number, gid: number, egid: number];
export function groups(): number[];

export function nextTick(callback: Function, ...args: unknown[]): void;
/** Ends the runtime, without the exit event. */
export function exit(code: number): void;
export function setExitCode(code: number): void;
/** Returns the time since the runtime began. */
export function nanoseconds(): number;

export function cwd(): string;
export function chdir(path: string): Failure | null;
export function umask(): number;
export function setUmask(mask: number): void;

/** Returns the values of process.resourceUsage, in its order. */
export function usage(): number[];
export function threadTimes(): [user: number, system: number];
export function heap(): [total: number, used: number];
export function residentMemory(): number;
export function availableMemory(): number;
export function constrainedMemory(): number;
export function activeResources(): string[];

/** Does nothing if name is being watched. */
export function watchSignal(name: string, signal: number, arrived: () => void): Failure | null;
export function unwatchSignal(name: string): void;
/** Returns 0 or libuv's error number. */
export function kill(pid: number, signal: number): number;
export function systemError(errno: number): Failure;
export function maySignal(): boolean;
/** Tells whether the host has set no permissions. */
export function hasDefaultGrants(): boolean;

/** Returns when all is written. */
export function write(fd: number, data: string | Uint8Array): Failure | null;
export function isTerminal(fd: number): boolean;
export function terminalSize(fd: number): [columns: number, rows: number] | Failure;

/** Stands for a Go object. */
export interface NativeInput { readonly nativeInput: never }
/** receive gets no data at the end, or with an error. */
export function openInput(fd: number, receive: (error: Failure | null, data?: ArrayBuffer) => void): NativeInput;
export function setReading(input: NativeInput, reading: boolean, referenced: boolean): Failure | null;
export function setRawMode(input: NativeInput, raw: boolean): Failure | null;
export function closeInput(input: NativeInput): void;

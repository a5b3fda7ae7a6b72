/** Gets an error, or null and a value. */
export type Done = (error: unknown, value?: unknown) => void;
/** With a callback an operation runs off the loop. Without one it returns its value, or throws. */
type Maybe = Done | undefined;

/** Bytes need not be UTF-8. */
export type Path = string | Uint8Array;
/** An ArrayBuffer if `raw` was set. */
export type Name = string | ArrayBuffer;
/** dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks and the four times, in milliseconds or as bigints in nanoseconds. */
export type StatusFields = number[] | bigint[];
/** The types are the bits S_IFMT of a mode. */
export type Entries = [names: Name[], types: number[]];
/** -1 is the file's own position. */
export type Position = number | bigint;

/** The flags of open that differ between systems. */
export function constants(): { O_CREAT: number, O_EXCL: number, O_TRUNC: number, O_APPEND: number, O_SYNC?: number };

export function stat(done: Maybe, path: Path, follow: boolean, bigint: boolean, mayBeMissing: boolean): StatusFields | undefined;
export function statfs(done: Maybe, path: Path, bigint: boolean): number[] | bigint[];
export function exists(done: Maybe, path: Path): boolean;
export function access(done: Maybe, path: Path, mode: number): void;
export function readdir(done: Maybe, path: Path, raw: boolean): Entries;
export function readlink(done: Maybe, path: Path, raw: boolean): Name;
export function realpath(done: Maybe, path: Path, raw: boolean): Name;
export function mkdtemp(done: Maybe, prefix: Path, raw: boolean): Name;
export function chmod(done: Maybe, path: Path, mode: number): void;
export function chown(done: Maybe, path: Path, uid: number, gid: number, follow: boolean): void;
/** The times are in seconds. */
export function utime(done: Maybe, path: Path, atime: number, mtime: number, follow: boolean): void;
/** With recursive it returns the first folder that it made. */
export function mkdir(done: Maybe, path: Path, mode: number, recursive: boolean): string | undefined;
export function rmdir(done: Maybe, path: Path): void;
export function unlink(done: Maybe, path: Path): void;
/** Fails with EISDIR for a folder without recursive, and with ENOENT only if path itself is missing. */
export function rm(done: Maybe, path: Path, recursive: boolean): void;
export function pause(done: Maybe, milliseconds: number): void;
export function rename(done: Maybe, from: Path, to: Path): void;
export function link(done: Maybe, from: Path, to: Path): void;
/** kind is 0 for whatever the target is, 1 for a file, 2 for a folder and 3 for a junction. */
export function symlink(done: Maybe, target: Path, path: Path, kind: number): void;
export function copyfile(done: Maybe, from: Path, to: Path, mode: number): void;

export function open(done: Maybe, path: Path, flags: number, mode: number): number;
export function opendir(done: Maybe, path: Path): number;
export function close(done: Maybe, fd: number): void;
export function read(done: Maybe, fd: number, bytes: Uint8Array, offset: number, length: number, position: Position): number;
export function write(done: Maybe, fd: number, bytes: Uint8Array, offset: number, length: number, position: Position): number;
/** Reads to the end, which it expects after size bytes. */
export function readAll(done: Maybe, fd: number, size: number): ArrayBuffer;
export function readEntries(done: Maybe, fd: number, count: number, raw: boolean): Entries;
export function fstat(done: Maybe, fd: number, bigint: boolean): StatusFields;
export function fsync(done: Maybe, fd: number): void;
export function ftruncate(done: Maybe, fd: number, size: number): void;
export function fchmod(done: Maybe, fd: number, mode: number): void;
export function fchown(done: Maybe, fd: number, uid: number, gid: number): void;
export function futime(done: Maybe, fd: number, atime: number, mtime: number): void;

/** Stands for a Go object. */
export interface NativeWatcher { readonly nativeWatcher: never }
export type Change = [renamed: boolean, name: Name | null];
/** An error closes the watcher. */
export function watch(listener: (error: unknown, change: Change) => void, path: Path, recursive: boolean, raw: boolean): NativeWatcher;
export function controlWatcher(watcher: NativeWatcher, action: 'ref' | 'unref' | 'close'): void;

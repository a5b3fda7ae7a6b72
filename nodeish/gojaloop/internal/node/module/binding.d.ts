/** The empty string is a file whose text must tell. */
export type Format = 'commonjs' | 'module' | '';

export interface Request { specifier: string, attributes: Record<string, unknown> }
/** An import. Its name is "*" for the namespace. */
export interface Link { request: number, name: string, local: string }
/** What an ES module imports and exports. */
export interface Shape {
  requests: Request[];
  imports: Link[];
  /** Each is an import that is passed on, or else the index of a getter. */
  exports: { name: string, getter: number, link: Link | null }[];
  /** The requests of "export *". */
  stars: number[];
  /** For each getter, whether its variable keeps its first value. */
  constant: boolean[];
  isAsync: boolean;
}

/** The code is what loader.Program describes. The shape is JSON, and empty for all but an ES module. */
export type Compiled = [code: Function, lowered: boolean, shape: string];
export function compile(name: string, text: string, format: Format | 'script'): Compiled;

export function builtin(name: string): unknown;
export function isBuiltin(name: string): boolean;
export function builtinNames(): string[];
/** The absolute path of the innermost script that is running. */
export function callerFile(): string;
/** An entry point that is still waiting when the loop runs dry gives the exit status 13. */
export function awaitEntry(url: string, waiting: boolean): void;

export function modulePaths(): string[];
export function moduleFolders(folder: string): string[];
export function isRelative(request: string): boolean;
export function dirname(path: string): string;
export function basename(path: string): string;
export function fileURL(path: string): string;
export function filePath(url: string): string;

/** The lists are joined by NUL. Like the next two, it returns "" if there is nothing. */
export function find(request: string, folders: string, extensions: string): string;
export function findInOwnPackage(request: string, parentFile: string): string;
export function findManifest(specifier: string, parentURL: string): string;
export function resolve(specifier: string, parentURL: string, mustExist: boolean): string;
export function formatOf(file: string): Format;
/** 0 for a file, 1 for a folder, and -1 for nothing. */
export function kindOf(path: string): number;
export function readText(file: string): string;
export function readDataURL(url: string): [mediaType: string, text: string];

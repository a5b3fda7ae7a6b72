// The shape of an Interface, which is a plain function at run time, so that Interface.call(this) works.
import { EventEmitter } from '../events/emitter.js';
import { Editor } from './editor.js';

export type Signal = import('../events/abort.js').AbortSignal;
export type Key = { sequence?: string; name?: string; ctrl?: boolean; meta?: boolean; shift?: boolean; code?: string };
export type Completion = [candidates: string[], replaced: string];
export type Completer = (text: string, done: (error: unknown, completion?: Completion) => void) => unknown;
export type Input = EventEmitter & { pause(): void; resume(): void; setRawMode?(raw: boolean): void };
export type Output = EventEmitter & { write(text: string, done?: (error?: Error | null) => void): boolean; isTTY?: boolean; columns?: number };

export interface Options {
  input: Input;
  output?: Output | null;
  completer?: Completer;
  terminal?: boolean;
  history?: string[];
  historySize?: number;
  removeHistoryDuplicates?: boolean;
  prompt?: string;
  crlfDelay?: number;
  escapeCodeTimeout?: number;
  tabSize?: number;
  signal?: Signal;
}

export interface State {
  /** Only a terminal has one. */
  editor: Editor | null;
  decoder: { write(data: string | Uint8Array): string; end(): string };
  /** The start of a line whose end has not come. */
  pieces: string[];
  /** When the last character was a carriage return, its time. */
  returnAt: number;
  question: { answer(line: string): void; refuse?(reason: unknown): void; prompt: string } | null;
  /** Whether the completer returns its result, or a promise of it, instead of calling back. */
  completerReturns: boolean;
  iterator?: AsyncIterableIterator<string>;
}

export class Interface extends EventEmitter {
  constructor(input: Options | Input, output?: Output, completer?: Completer, terminal?: boolean);
  _lineState: State;
  input: Input;
  output: Output | null | undefined;
  completer: Completer | undefined;
  terminal: boolean;
  line: string;
  cursor: number;
  prevRows: number;
  history: string[];
  historyIndex: number;
  historySize: number;
  removeHistoryDuplicates: boolean;
  isCompletionEnabled: boolean;
  crlfDelay: number;
  escapeCodeTimeout: number;
  tabSize: number;
  closed?: boolean;
  paused?: boolean;
  readonly columns: number;
  _prompt: string;
  setPrompt(prompt: string): void;
  getPrompt(): string;
  prompt(preserveCursor?: boolean): void;
  question(query: string, options?: unknown, callback?: unknown): unknown;
  write(data?: string | Uint8Array, key?: Key): void;
  pause(): this | undefined;
  resume(): this | undefined;
  close(): void;
  clearLine(): void;
  getCursorPos(): { cols: number; rows: number };
  [Symbol.asyncIterator](): AsyncIterableIterator<string>;
  [Symbol.dispose](): void;
  // Undocumented, but packages that prompt call and replace them.
  _getCursorPos(): { cols: number; rows: number };
  _insertString(text: string): void;
  _moveCursor(distance: number): void;
  _refreshLine(): void;
  _ttyWrite(text: unknown, key?: Key): void;
  _writeToOutput(text: string): void;
}

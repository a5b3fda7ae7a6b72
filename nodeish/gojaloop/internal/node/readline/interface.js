// What the Interface of readline and that of readline/promises share.
const { checkArray, checkInteger, checkNumber, checkSignal, checkString } = require('../errors/checks.js');
const EventEmitter = require('../events/index.js');
const process = require('../process/index.js');
const { define, derive, errors } = require('../stream/support.js');
const { StringDecoder } = require('../string_decoder/index.js');
const { feed, takeQuestion } = require('./lines.js');

/** @typedef {import('./types.js').Interface} Instance */
/** @typedef {import('./types.js').Options} Options */
/** @typedef {ConstructorParameters<typeof import('./types.js').Interface>} Arguments */

const screen = () => require('./screen.js');
const leastCrlfDelay = 100;

/** @param {Instance} reader */
function checkOpen(reader) {
  if (reader.closed) throw errors().codedError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
}

/**
 * @param {Instance} reader
 * @param {Options} options
 */
function configure(reader, options) {
  const { input, output, completer, history = [], historySize = 30, prompt = '> ', escapeCodeTimeout = 500, tabSize = 8 } = options;
  if (completer !== undefined && typeof completer !== 'function') throw errors().invalidValue('completer', completer);
  if (!Number.isFinite(escapeCodeTimeout)) throw errors().invalidValue('input.escapeCodeTimeout', escapeCodeTimeout);
  checkArray(history, 'history');
  checkNumber(historySize, 'historySize', 0);
  checkInteger(tabSize, 'tabSize', 1, 2 ** 32 - 1);
  checkSignal(options.signal, 'options.signal');
  Object.assign(reader, {
    input, output, completer, history, historySize, escapeCodeTimeout, tabSize,
    terminal: Boolean(options.terminal ?? output?.isTTY),
    crlfDelay: Math.max(leastCrlfDelay, options.crlfDelay || 0),
    removeHistoryDuplicates: Boolean(options.removeHistoryDuplicates),
    _prompt: prompt, line: '', cursor: 0, prevRows: 0, historyIndex: -1, isCompletionEnabled: true,
  });
}

/** @param {Instance} reader */
function connect(reader) {
  const { input, output } = reader;
  const own = reader._lineState;
  /** @type {(emitter: import('./types.js').Input | import('./types.js').Output, listeners: Record<string, Function>) => void} */
  const listen = (emitter, listeners) => {
    for (const [name, listener] of Object.entries(listeners)) emitter.on(name, listener);
    reader.once('close', () => { for (const [name, listener] of Object.entries(listeners)) emitter.removeListener(name, listener); });
  };
  listen(input, {
    error(/** @type {unknown} */ error) { reader.emit('error', error); },
    end() {
      const rest = reader.terminal ? reader.line : own.pieces.splice(0).join('');
      if (rest) reader.emit('line', rest);
      reader.close();
    },
  });
  if (reader.terminal) {
    own.editor = new (require('./editor.js').Editor)(reader);
    require('./keys.js').emitKeypressEvents(input, reader);
    listen(input, { keypress: (/** @type {unknown} */ text, /** @type {import('./types.js').Key} */ key) => reader._ttyWrite(text, key) });
    if (output) listen(output, { resize: () => reader._refreshLine() });
    input.setRawMode?.(true);
  } else {
    listen(input, { data: (/** @type {string | Uint8Array} */ data) => feed(reader, data) });
  }
  input.resume();
}

const BaseInterface = /** @type {typeof import('./types.js').Interface} */ (derive(
  /** @type {(this: Instance, ...args: Arguments) => void} */
  function Interface(input, output, completer, terminal) {
    Reflect.apply(EventEmitter, this, []);
    const options = /** @type {Options} */ (Object(input).input ? input : { input, output, completer, terminal });
    configure(this, options);
    /** @type {import('./types.js').State} */
    this._lineState = { editor: null, decoder: new StringDecoder('utf8'), pieces: [], returnAt: 0, question: null, completerReturns: true };
    connect(this);
    const { signal } = options;
    if (signal?.aborted) process.nextTick(() => this.close());
    else if (signal) this.once('close', require('../events/sources.js').addAbortListener(signal, () => this.close())[Symbol.dispose]);
  },
  EventEmitter,
));

/**
 * Shows query, and hands the next line to answer. While a question is open, another only shows that again.
 * @param {Instance} reader
 * @param {string} query
 * @param {import('./types.js').Signal | undefined} signal
 * @param {(line: string) => void} answer
 * @param {(reason: unknown) => void} [refuse]
 */
function ask(reader, query, signal, answer, refuse) {
  checkSignal(signal, 'options.signal');
  const aborted = () => refuse?.(new (errors().AbortError)(undefined, { cause: signal?.reason }));
  if (signal?.aborted) return aborted();
  checkOpen(reader);
  if (reader._lineState.question === null) {
    const heeding = signal && require('../events/sources.js').addAbortListener(signal, function onAbort() {
      takeQuestion(reader);
      if (!reader.closed) reader.clearLine();
      aborted();
    });
    reader._lineState.question = {
      prompt: reader._prompt,
      refuse,
      answer(line) {
        heeding?.[Symbol.dispose]();
        answer(line);
      },
    };
    reader.setPrompt(query);
  }
  return reader.prompt();
}

/**
 * @this {Instance}
 * @param {string} query
 * @param {{ signal?: import('./types.js').Signal }} [options]
 * @returns {Promise<string>}
 */
function question(query, options) {
  return new Promise((resolve, reject) => { ask(this, query, options?.signal, resolve, reject); });
}

/**
 * @param {Instance} reader
 * @returns {AsyncIterableIterator<string>}
 */
function iterate(reader) {
  // Lines that wait may still be taken after the end, when the reader can no longer be paused or resumed.
  const source = {
    on: reader.on.bind(reader),
    removeListener: reader.removeListener.bind(reader),
    pause: () => reader.closed || reader.pause(),
    resume: () => reader.closed || reader.resume(),
  };
  const events = require('../events/waiting.js').on(source, 'line', { close: ['close'], highWaterMark: 1024 });
  if (reader.closed) events.return?.();
  const { next } = events;
  return /** @type {never} */ (Object.assign(events, { next: () => next.call(events).then(({ done, value }) => ({ value: value?.[0], done })) }));
}

define(BaseInterface.prototype, {
  get columns() { return this.output?.columns || Infinity; },
  setPrompt(prompt) { this._prompt = prompt; },
  getPrompt() { return this._prompt; },
  prompt(preserveCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || process.env.TERM === 'dumb') return this._writeToOutput(this._prompt);
    if (!preserveCursor) this.cursor = 0;
    return this._refreshLine();
  },
  write(data, key) {
    checkOpen(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else if (data !== undefined) feed(this, data);
  },
  pause() {
    checkOpen(this);
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },
  resume() {
    checkOpen(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },
  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this.emit('close');
  },
  clearLine() {
    this._moveCursor(Infinity);
    this._writeToOutput('\r\n');
    this.line = '';
    this.cursor = this.prevRows = 0;
  },
  getCursorPos() { return screen().positionAfter(this, this.line.slice(0, this.cursor)); },
  [Symbol.asyncIterator]() { return this._lineState.iterator ??= iterate(this); },
  [Symbol.dispose]() { this.close(); },

  _getCursorPos() { return this.getCursorPos(); },
  _insertString(text) { this._lineState.editor?.insert(text); },
  _moveCursor(distance) { this._lineState.editor?.move(distance); },
  _refreshLine() { screen().redraw(this); },
  _ttyWrite(text, key) { this._lineState.editor?.press(text, key ?? {}); },
  _writeToOutput(text) {
    checkString(text, 'stringToWrite');
    this.output?.write(text);
  },
});

module.exports = { BaseInterface, ask, question };

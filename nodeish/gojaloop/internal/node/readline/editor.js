// Editing a line on a terminal: what each key does, the history, and completion.
const process = require('../process/index.js');
const { clearScreenDown, cursorTo, moveCursor } = require('./cursor.js');
const { deliver, followsReturn, splitLines } = require('./lines.js');
const { tabulate } = require('./screen.js');

/** @typedef {import('./types.js').Key} Key */
/** @typedef {{ line: string, cursor: number }} Snapshot */

const mostKills = 32;
const mostSnapshots = 2048;

/** @param {string} character */
function classOf(character) {
  if (character.trim() === '') return 'space';
  return /\w/.test(character) ? 'word' : 'mark';
}

class Editor {
  #reader;
  /**
   * What was cut from the line, the latest first.
   * @type {string[]}
   */
  #kills = [];
  /** Which of those the last key put in, or -1. */
  #yanked = -1;
  /** @type {Snapshot[]} */
  #undo = [];
  /** @type {Snapshot[]} */
  #redo = [];
  /**
   * What the lines must start with while the arrows walk through the history.
   * @type {string | null}
   */
  #search = null;
  #afterTab = false;

  /** @param {import('./types.js').Interface} reader */
  constructor(reader) { this.#reader = reader; }

  /** The length of the character before the cursor. */
  get #left() { return (this.#reader.line.codePointAt(this.#reader.cursor - 2) ?? 0) > 0xffff ? 2 : 1; }
  get #right() { return (this.#reader.line.codePointAt(this.#reader.cursor) ?? 0) > 0xffff ? 2 : 1; }

  get #wordLeft() {
    const { line, cursor } = this.#reader;
    let start = line.slice(0, cursor).trimEnd().length;
    for (const kind = start > 0 && classOf(line[start - 1]); start > 0 && classOf(line[start - 1]) === kind;) start--;
    return cursor - start;
  }

  /** @param {RegExp} pattern */
  #ahead(pattern) { return pattern.exec(this.#reader.line.slice(this.#reader.cursor))?.[0].length ?? 0; }

  /**
   * @param {string} line
   * @param {number} [cursor]
   */
  #show(line, cursor = line.length) {
    Object.assign(this.#reader, { line, cursor })._refreshLine();
  }

  #remember() {
    const { line, cursor } = this.#reader;
    if (this.#undo.push({ line, cursor }) > mostSnapshots) this.#undo.shift();
  }

  /**
   * @param {Snapshot[]} from
   * @param {Snapshot[]} to
   */
  #restore(from, to) {
    const snapshot = from.pop();
    if (!snapshot) return;
    to.push({ line: this.#reader.line, cursor: this.#reader.cursor });
    this.#show(snapshot.line, snapshot.cursor);
  }

  /**
   * Replaces the characters up to a distance from the cursor, and returns them.
   * @param {number} distance
   * @param {string} [text]
   */
  #replace(distance, text = '') {
    const { line, cursor } = this.#reader;
    const start = Math.max(0, cursor + Math.min(distance, 0));
    const removed = line.slice(start, cursor + Math.max(distance, 0));
    if (removed === '' && text === '') return '';
    this.#remember();
    this.#show(line.slice(0, start) + text + line.slice(start + removed.length), start + text.length);
    return removed;
  }

  /** @param {number} distance */
  #kill(distance) {
    const removed = this.#replace(distance);
    if (removed !== '' && removed !== this.#kills[0]) this.#kills = [removed, ...this.#kills].slice(0, mostKills);
  }

  /** @param {string} text */
  insert(text) {
    const reader = this.#reader;
    if (reader.cursor < reader.line.length) {
      this.#replace(0, text);
      return;
    }
    this.#remember();
    const rows = reader.columns === Infinity ? null : reader.getCursorPos().rows;
    reader.line += text;
    reader.cursor += text.length;
    if (rows !== null && reader.getCursorPos().rows > rows) reader._refreshLine();
    else reader._writeToOutput(text);
  }

  /** @param {number} distance */
  move(distance) {
    const reader = this.#reader;
    const target = Math.max(0, Math.min(reader.cursor + distance, reader.line.length));
    if (target === reader.cursor) return;
    const before = reader.getCursorPos();
    reader.cursor = target;
    const after = reader.getCursorPos();
    if (after.rows === before.rows) moveCursor(reader.output, after.cols - before.cols, 0);
    else reader._refreshLine();
  }

  submit() {
    const reader = this.#reader;
    const { line, history } = reader;
    if (reader.historySize > 0 && line.trim() !== '') {
      const duplicate = reader.removeHistoryDuplicates ? history.indexOf(line) : -1;
      if (duplicate > 0) history.splice(duplicate, 1);
      if (history[0] !== line && history.unshift(line) > reader.historySize) history.pop();
      reader.historyIndex = -1;
      reader.emit('history', history);
    }
    this.#undo = [];
    this.#redo = [];
    reader.clearLine();
    deliver(reader, line);
  }

  /** @param {1 | -1} direction 1 is towards older lines */
  #recall(direction) {
    const reader = this.#reader;
    const { history } = reader;
    const search = this.#search ?? '';
    let index = reader.historyIndex + direction;
    if (history.length === 0 || index < -1 || index > history.length) return;
    while (index in history && (!history[index].startsWith(search) || history[index] === reader.line)) index += direction;
    this.#remember();
    reader.historyIndex = index;
    this.#show(history[index] ?? search);
  }

  /** @param {boolean} list whether to show the candidates if they have no more in common */
  #complete(list) {
    const reader = this.#reader;
    /** @type {(error: unknown, completion?: import('./types.js').Completion) => void} */
    const done = (error, completion) => {
      if (!reader.closed) reader.resume();
      if (error) reader._writeToOutput(`Tab completion error: ${require('../util/inspect.js').inspect(error)}`);
      else if (completion?.[0]?.length) this.#offer(completion, list);
    };
    const text = reader.line.slice(0, reader.cursor);
    reader.pause();
    if (!reader._lineState.completerReturns) return reader.completer?.(text, done);
    try {
      return Promise.resolve(Reflect.apply(Object(reader.completer), reader, [text])).then((result) => done(null, result), done);
    } catch (error) {
      return done(error);
    }
  }

  /**
   * @param {import('./types.js').Completion} completion
   * @param {boolean} list
   */
  #offer([candidates, replaced], list) {
    const reader = this.#reader;
    const sorted = candidates.filter((candidate) => candidate !== '').sort();
    let common = sorted[0] ?? '';
    while (common !== '' && !sorted[sorted.length - 1].startsWith(common)) common = common.slice(0, -1);
    if (common.length > replaced.length && common.startsWith(replaced)) {
      reader._insertString(common.slice(replaced.length));
    } else if (!replaced.startsWith(common)) {
      this.#replace(-replaced.length, common);
    } else if (list) {
      reader._writeToOutput(tabulate(candidates, reader.columns));
      reader._refreshLine();
    }
  }

  /** @param {string} why */
  #quit(why) {
    const { question } = this.#reader._lineState;
    this.#reader.close();
    question?.refuse?.(new (require('../errors/index.js').AbortError)(`Aborted with ${why}`));
  }

  #suspend() {
    const reader = this.#reader;
    if (process.platform === 'win32' || reader.emit('SIGTSTP')) return;
    process.once('SIGCONT', () => {
      if (!reader.paused) {
        reader.pause();
        reader.emit('SIGCONT');
      }
      reader.input.setRawMode?.(true);
      reader._refreshLine();
    });
    reader.input.setRawMode?.(false);
    process.kill(process.pid, 'SIGTSTP');
  }

  /**
   * Does what a key does on any terminal, and reports whether it was such a key.
   * @param {string} chord
   */
  #control(chord) {
    const reader = this.#reader;
    if (chord === 'ctrl+c') {
      if (!reader.emit('SIGINT')) this.#quit('Ctrl+C');
    } else if (chord === 'ctrl+d' && reader.line === '') {
      this.#quit('Ctrl+D');
    } else if (chord === 'return') {
      reader._lineState.returnAt = Date.now();
      this.submit();
    } else if (chord === 'enter') {
      if (!followsReturn(reader)) this.submit();
    } else {
      return false;
    }
    return true;
  }

  /**
   * Returns false if the key has no meaning for editing.
   * @param {string} chord
   * @param {number} yanked
   */
  #edit(chord, yanked) {
    const reader = this.#reader;
    switch (chord) {
      case 'left': case 'ctrl+b': return this.move(-this.#left);
      case 'right': case 'ctrl+f': return this.move(this.#right);
      case 'home': case 'ctrl+a': return this.move(-Infinity);
      case 'end': case 'ctrl+e': return this.move(Infinity);
      case 'ctrl+left': case 'meta+b': return this.move(-this.#wordLeft);
      case 'ctrl+right': case 'meta+f': return this.move(this.#ahead(/^(?:\w+|[^\w\s]+)?\s*/));
      case 'backspace': case 'ctrl+h': return this.#replace(-this.#left);
      case 'delete': case 'ctrl+d': return this.#replace(this.#right);
      case 'ctrl+w': case 'ctrl+backspace': case 'meta+backspace': return this.#replace(-this.#wordLeft);
      case 'ctrl+delete': case 'meta+d': case 'meta+delete': return this.#replace(this.#ahead(/^(?:\s+|\w+|\W+)\s*/));
      case 'ctrl+u': case 'ctrl+shift+backspace': return this.#kill(-Infinity);
      case 'ctrl+k': case 'ctrl+shift+delete': return this.#kill(Infinity);
      case 'up': case 'ctrl+p': return this.#recall(1);
      case 'down': case 'ctrl+n': return this.#recall(-1);
      case 'undo': return this.#restore(this.#undo, this.#redo);
      case 'redo': return this.#restore(this.#redo, this.#undo);
      case 'ctrl+z': return this.#suspend();
      case 'ctrl+y':
        if (this.#kills.length === 0) return undefined;
        this.#yanked = 0;
        return this.insert(this.#kills[0]);
      case 'meta+y':
        if (yanked < 0) return undefined;
        this.#yanked = (yanked + 1) % this.#kills.length;
        return this.#replace(-this.#kills[yanked].length, this.#kills[this.#yanked]);
      case 'ctrl+l':
        cursorTo(reader.output, 0, 0);
        clearScreenDown(reader.output);
        return reader._refreshLine();
      default: return false;
    }
  }

  /**
   * @param {unknown} input
   * @param {Key} key
   */
  press(input, { name = '', sequence = '', ctrl, meta, shift }) {
    const reader = this.#reader;
    const modifier = ctrl ? `ctrl+${shift ? 'shift+' : ''}` : (meta && 'meta+') || '';
    const chord = (sequence === '\x1f' && 'undo') || (sequence === '\x1e' && 'redo') || modifier + name;
    const [yanked, afterTab] = [this.#yanked, this.#afterTab];
    this.#yanked = -1;
    this.#afterTab = chord === 'tab';
    if ((chord === 'up' || chord === 'down') && !shift) {
      this.#search ??= reader.line.slice(0, reader.cursor);
    } else if (this.#search !== null) {
      this.#search = null;
      if (reader.historyIndex === reader.history.length) reader.historyIndex = -1;
    }
    if (chord !== 'enter') reader._lineState.returnAt = 0;
    if (name === 'escape' || this.#control(chord)) return;
    if (process.env.TERM !== 'dumb') {
      if (this.#edit(chord, yanked) !== false) return;
      if (chord === 'tab' && reader.completer && reader.isCompletionEnabled) {
        this.#complete(afterTab);
        return;
      }
    }
    const text = input instanceof Uint8Array ? reader._lineState.decoder.write(input) : input;
    if (modifier !== '' || typeof text !== 'string') return;
    splitLines(text).forEach((piece, i) => {
      if (i > 0) this.submit();
      if (piece !== '') reader._insertString(piece);
    });
  }
}

module.exports = { Editor };

// emitKeypressEvents, which turns what a terminal sends into keys.
const { StringDecoder } = require('../string_decoder/index.js');

/** @typedef {import('./types.js').Key} Key */

const escape = '\x1b';

/**
 * The keys by the code that follows the escape, without modifiers.
 * @type {Record<string, Key>}
 */
const keysByCode = { '[Z': { name: 'tab', shift: true }, '[200~': { name: 'paste-start' }, '[201~': { name: 'paste-end' } };
for (const [letter, name] of Object.entries({ A: 'up', B: 'down', C: 'right', D: 'left', E: 'clear', F: 'end', H: 'home', P: 'f1', Q: 'f2', R: 'f3', S: 'f4' })) {
  keysByCode[`[${letter}`] = keysByCode[`O${letter}`] = { name };
  if (letter > 'E') continue;
  keysByCode[`[${letter.toLowerCase()}`] = { name, shift: true }; // rxvt
  keysByCode[`O${letter.toLowerCase()}`] = { name, ctrl: true };
}
['home', 'insert', 'delete', 'end', 'pageup', 'pagedown', 'home', 'end'].forEach((name, i) => {
  keysByCode[`[${i + 1}~`] = { name };
  if (name.startsWith('page')) keysByCode[`[[${i + 1}~`] = { name }; // PuTTY
  if (i === 0 || i === 3) return;
  keysByCode[`[${i + 1}$`] = { name, shift: true }; // rxvt
  keysByCode[`[${i + 1}^`] = { name, ctrl: true };
});
[11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].forEach((number, i) => { keysByCode[`[${number}~`] = { name: `f${i + 1}` }; });
[...'ABCDE'].forEach((letter, i) => { keysByCode[`[[${letter}`] = { name: `f${i + 1}` }; }); // the Linux console

/** @type {Record<string, string>} */
const namesByCharacter = { '\r': 'return', '\n': 'enter', '\t': 'tab', '\b': 'backspace', '\x7f': 'backspace', [escape]: 'escape', ' ': 'space' };

/** Matches what more characters must follow to make a key. */
const unfinished = /^\x1b\x1b?(?:O\d?|\[\[?\d{0,3}(?:;\d?)?)?$/;

/**
 * @param {string} sequence
 * @returns {Key}
 */
function keyOf(sequence) {
  /** @type {Key} */
  const key = { sequence, name: undefined, ctrl: false, meta: false, shift: false };
  const body = sequence.replace(/^\x1b\x1b?(?=[^])/, '');
  key.meta = sequence[0] === escape;
  if (key.meta && /^[O[]./s.test(body)) {
    const [, opening, number, modifier, last] = /^(O|\[\[?)(\d*)(?:;(\d))?(.*)$/s.exec(body) ?? [];
    const numberIsModifier = /^[A-Za-z]$/.test(last) && number.length <= 1;
    const code = opening + (numberIsModifier ? '' : number) + last;
    const bits = Number(modifier ?? ((numberIsModifier && number) || 1)) - 1;
    return Object.assign(key, { name: 'undefined', shift: (bits & 1) > 0, meta: (bits & 10) > 0, ctrl: (bits & 4) > 0, code }, keysByCode[code]);
  }
  if (Object.hasOwn(namesByCharacter, body)) return Object.assign(key, { name: namesByCharacter[body] });
  if (!key.meta && body <= '\x1a') return Object.assign(key, { name: String.fromCharCode(body.charCodeAt(0) + 96), ctrl: true });
  return /^[0-9A-Za-z]$/.test(body) ? Object.assign(key, { name: body.toLowerCase(), shift: /[A-Z]/.test(body) }) : key;
}

/** @type {WeakSet<object>} */
const decoded = new WeakSet();

/**
 * @param {import('./types.js').Input} stream
 * @param {{ escapeCodeTimeout?: number, isCompletionEnabled?: boolean }} [reader]
 */
function emitKeypressEvents(stream, reader = {}) {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = new StringDecoder('utf8');
  let pending = '';
  /** @type {{ close(): unknown } | undefined} */
  let timer;

  function emitPending() {
    const sequence = pending;
    pending = '';
    stream.emit('keypress', sequence[0] === escape ? undefined : sequence, keyOf(sequence));
  }

  /** @param {string | Uint8Array} data */
  function onData(data) {
    if (stream.listenerCount('keypress') === 0) {
      stream.removeListener('data', onData);
      stream.on('newListener', onNewListener);
      return;
    }
    const characters = [...decoder.write(data)];
    if (characters.length === 0) return;
    timer?.close();
    characters.forEach((character, i) => {
      reader.isCompletionEnabled = i === characters.length - 1; // a tab in pasted text is a tab
      pending += character;
      if (pending[0] !== escape || !unfinished.test(pending)) emitPending();
    });
    // Only time tells the escape key from the start of a sequence.
    if (pending.endsWith(escape)) timer = require('../timers/index.js').setTimeout(emitPending, reader.escapeCodeTimeout ?? 500);
  }

  /** @param {unknown} name */
  function onNewListener(name) {
    if (name !== 'keypress') return;
    stream.on('data', onData);
    stream.removeListener('newListener', onNewListener);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onNewListener);
}

module.exports = { emitKeypressEvents };

// The functions of the module buffer that check or convert text.
const binding = require('./binding');
const { errors, findEncoding, isTypedArray, isArrayBuffer, checkBytes, bytesOf } = require('./basics.js');
const { Buffer } = require('./buffer.js');

/** @param {unknown} input */
function attachedBytes(input) {
  if (!isTypedArray(input) && !isArrayBuffer(input)) throw errors().invalidType('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
  if (Reflect.get(isTypedArray(input) ? input.buffer : input, 'detached')) {
    throw errors().codedError(Error, 'ERR_INVALID_STATE', 'Cannot validate on a detached buffer');
  }
  return bytesOf(input);
}

/** @param {unknown} input */
const isUtf8 = (input) => binding.isUtf8(attachedBytes(input));

/** @param {unknown} input */
const isAscii = (input) => binding.isAscii(attachedBytes(input));

/** @param {string} message */
const invalidCharacter = (message) => new (require('../events/exception.js').DOMException)(message, 'InvalidCharacterError');

/** @param {unknown} input */
function atob(input) {
  if (arguments.length === 0) throw errors().missingArguments('input');
  const result = binding.atob(`${input}`);
  if (typeof result !== 'string') throw invalidCharacter(result[0]);
  return result;
}

/** @param {unknown} input */
function btoa(input) {
  if (arguments.length === 0) throw errors().missingArguments('input');
  const text = `${input}`;
  if (/[\u0100-\uffff]/.test(text)) throw invalidCharacter('Invalid character');
  return Buffer.from(text, 'latin1').toString('base64');
}

/** @type {(code: string, errno: number) => Error} */
const cannotTranscode = (code, errno) => Object.assign(new Error(`Unable to transcode Buffer [${code}]`), { code, errno });

/** @type {(source: Uint8Array, fromEncoding: unknown, toEncoding: unknown) => Uint8Array} */
const transcode = (source, fromEncoding, toEncoding) => {
  checkBytes(source, 'source');
  if (source.length === 0) return Buffer.alloc(0);
  const [from, to] = [fromEncoding, toEncoding].map((name) => {
    const encoding = findEncoding(`${name || 'utf8'}`);
    if (encoding === undefined || /hex|base64/.test(encoding)) throw cannotTranscode('U_ILLEGAL_ARGUMENT_ERROR', 1);
    return encoding;
  });
  const text = binding.decode(source, 0, source.length, from === 'ascii' ? 'latin1' : from);
  const isIllFormed = from === 'utf8' ? to === 'utf16le' && !binding.isUtf8(source) : to === 'utf8' && !text.isWellFormed();
  if (isIllFormed) throw cannotTranscode('U_INVALID_CHAR_FOUND', 10);
  if (to === 'ascii') return Buffer.from(text.replace(/[\u0080-\u{10ffff}]/gu, '?'), to);
  return Buffer.from(to === 'latin1' ? text.replace(/[\u0100-\u{10ffff}]/gu, '?') : text, to);
};

module.exports = { isUtf8, isAscii, atob, btoa, transcode };

// The module punycode, after RFC 3492. Go's idna converts only whole names, and refuses long ones.
require('../buffer/deprecations.js').warnOnce('DEP0040', 'The `punycode` module is deprecated. Please use a userland alternative instead.');

const digits = 'abcdefghijklmnopqrstuvwxyz0123456789';
const firstBias = 72;
const firstCode = 0x80;
const isForeign = /[\u0080-\uffff]/;

const ucs2 = {
  /** @param {string} text */
  decode: (text) => Array.from(text, (character) => Number(character.codePointAt(0))),
  /** @param {number[]} codes */
  encode: (codes) => Array.from(codes, (code) => String.fromCodePoint(code)).join(''),
};

/**
 * A digit below this ends a number.
 * @type {(place: number, bias: number) => number}
 */
const threshold = (place, bias) => Math.min(Math.max(36 * place - bias, 1), 26);

/** @type {(step: number, count: number, isFirst: boolean) => number} */
const nextBias = (step, count, isFirst) => {
  let scaled = Math.floor(step / (isFirst ? 700 : 2));
  scaled += Math.floor(scaled / count);
  let places = 0;
  for (; scaled > 455; places++) scaled = Math.floor(scaled / 35);
  return 36 * places + Math.floor((36 * scaled) / (scaled + 38));
};

/** @type {(step: number, bias: number) => string} */
const writeStep = (step, bias) => {
  let text = '';
  for (let place = 1, left = step; ; place++) {
    const least = threshold(place, bias);
    if (left < least) return text + digits[left];
    text += digits[least + ((left - least) % (36 - least))];
    left = Math.floor((left - least) / (36 - least));
  }
};

/** @param {string} text */
function encode(text) {
  const codes = ucs2.decode(text);
  const plain = codes.filter((code) => code < firstCode);
  let output = plain.length > 0 ? `${ucs2.encode(plain)}-` : '';
  let [count, next, step, bias] = [plain.length, firstCode, 0, firstBias];
  for (const current of [...new Set(codes)].filter((code) => code >= firstCode).sort((a, b) => a - b)) {
    step += (current - next) * (count + 1);
    for (const code of codes) {
      if (code < current) step++;
      if (code !== current) continue;
      output += writeStep(step, bias);
      bias = nextBias(step, count + 1, count === plain.length);
      step = 0;
      count++;
    }
    step++;
    next = current + 1;
  }
  return output;
}

/** @param {string} text */
function decode(text) {
  const plain = text.slice(0, Math.max(text.lastIndexOf('-'), 0));
  if (isForeign.test(plain)) throw new RangeError('Illegal input >= 0x80 (not a basic code point)');
  const codes = ucs2.decode(plain);
  let [code, position, bias] = [firstCode, 0, firstBias];
  for (let at = plain === '' ? 0 : plain.length + 1; at < text.length;) {
    let step = 0;
    for (let place = 1, weight = 1; ; place++) {
      const digit = text.charCodeAt(at) < firstCode ? digits.indexOf(text[at++].toLowerCase()) : -1;
      if (digit < 0) throw new RangeError('Invalid input');
      step += digit * weight;
      if (position + step > 0x7fffffff) throw new RangeError('Overflow: input needs wider integers to process');
      if (digit < threshold(place, bias)) break;
      weight *= 36 - threshold(place, bias);
    }
    const count = codes.length + 1;
    bias = nextBias(step, count, position === 0);
    code += Math.floor((position + step) / count);
    position = (position + step) % count;
    codes.splice(position++, 0, code);
  }
  return ucs2.encode(codes);
}

/**
 * Converts each label of a domain, which may be that of an e-mail address.
 * @type {(name: string, convert: (label: string) => string) => string}
 */
const eachLabel = (name, convert) => {
  const start = name.indexOf('@') + 1;
  return name.slice(0, start) + name.slice(start).split(/[.\u3002\uff0e\uff61]/).map(convert).join('.');
};

/** @param {string} name */
const toASCII = (name) => eachLabel(name, (label) => (isForeign.test(label) ? `xn--${encode(label)}` : label));

/** @param {string} name */
const toUnicode = (name) => eachLabel(name, (label) => (label.startsWith('xn--') ? decode(label.slice(4).toLowerCase()) : label));

module.exports = { version: '2.1.0', ucs2, decode, encode, toASCII, toUnicode };

'use strict';
const assert = require('node:assert');
const { domainToASCII } = require('node:url');
const { test } = require('../../../../testdata/harness.js');

process.noDeprecation = true;
const punycode = require('node:punycode');

test('names come out as the URL parser has them, and go back', () => {
  for (const name of ['plain.test', 'größe-é.test', 'пример.испытание', '例え.😀a😀']) {
    assert.strictEqual(punycode.toASCII(name), domainToASCII(name));
    assert.strictEqual(punycode.toUnicode(domainToASCII(name)), name);
  }
  assert.strictEqual(punycode.toASCII('é@é。test'), 'é@xn--9ca.test');
});

test('any text goes both ways', () => {
  for (const text of ['', 'A b-', 'É\ud800 x'.repeat(40)]) assert.strictEqual(punycode.decode(punycode.encode(text)), text);
  assert.strictEqual(punycode.encode('Ab'), 'Ab-');
  assert.deepStrictEqual(punycode.ucs2.decode(punycode.ucs2.encode([0x1f600, 0xd800])), [0x1f600, 0xd800]);
});

test('what is not Punycode is refused', () => {
  for (const text of ['é-a', 'a-!', '9', '9'.repeat(20)]) assert.throws(() => punycode.decode(text), RangeError);
});

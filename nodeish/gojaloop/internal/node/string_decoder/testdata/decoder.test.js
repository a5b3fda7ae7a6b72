'use strict';
const assert = require('node:assert');
const { StringDecoder } = require('node:string_decoder');
const { test } = require('../../../../testdata/harness.js');

const hex = (text) => Buffer.from(text, 'hex');

test('the text is the same wherever the bytes are cut', () => {
  const bytes = hex('61f09f9880e282ffc3a93dd800def09f');
  for (const encoding of ['utf8', 'utf16le', 'base64', 'base64url', 'hex', 'latin1', 'ascii']) {
    const decoder = new StringDecoder(encoding);
    for (let first = 0; first <= bytes.length; first++) {
      for (let second = first; second <= first + 3; second++) {
        const text = decoder.write(bytes.subarray(0, first)) + decoder.write(bytes.subarray(first, second)) + decoder.end(bytes.subarray(second));
        assert.strictEqual(text, bytes.toString(encoding));
      }
    }
  }
});

test('half a character waits, as a copy', () => {
  const decoder = new StringDecoder();
  const chunk = hex('61e282');
  assert.deepStrictEqual([decoder.write(chunk), decoder.lastNeed, decoder.lastTotal, decoder.lastChar], ['a', 1, 3, hex('e2820000')]);
  chunk.fill(0);
  assert.strictEqual(decoder.write(new DataView(Uint8Array.of(0xac).buffer)), '€');
  const wide = new StringDecoder('UCS-2');
  assert.deepStrictEqual([wide.encoding, ...['3dd8', '00', 'de'].map((bytes) => wide.write(hex(bytes)))], ['utf16le', '', '', '😀']);
});

test('a package can inherit from it without a class', () => {
  function Inner() { StringDecoder.call(this, 'hex'); }
  Inner.prototype = StringDecoder.prototype;
  assert.strictEqual(new Inner().end(hex('0a')), '0a');
});

test('bad arguments are named', () => {
  assert.throws(() => new StringDecoder('utf9'), { code: 'ERR_UNKNOWN_ENCODING' });
  assert.throws(() => new StringDecoder().write(1), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => StringDecoder.prototype.write(hex('00')), { code: 'ERR_INVALID_THIS' });
});

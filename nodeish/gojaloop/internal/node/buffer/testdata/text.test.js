'use strict';
const assert = require('node:assert');
const { test } = require('../../../../testdata/harness.js');

const { strictEqual: equal, deepStrictEqual: same, throws } = assert;
const hex = (text) => Buffer.from(text, 'hex');

const samples = [
  ['utf-8', 'efbbbf61f09f9880efbbbf', 'a😀\ufeff'], ['utf-8', 'f09f61e2', '\ufffda\ufffd'],
  ['utf-16le', 'fffe3dd800de', '😀'], ['utf-16be', 'dc00dc000061d800', '\ufffd\ufffda\ufffd'],
  ['windows-1252', '8081e9', '€\x81é'], ['koi8-r', 'c4c1', 'да'], ['shift_jis', '93fa967b', '日本'], ['gbk', 'd6d0', '中'],
  ['euc-kr', 'c7d1', '한'], ['big5', 'a4a4', '中'], ['iso-2022-jp', '1b2442467c1b284261', '日a'],
];

test('TextEncoder writes whole characters', () => {
  const encoder = new TextEncoder();
  same([encoder.encode('é\ud800'), encoder.encode()], [new Uint8Array(hex('c3a9efbfbd')), new Uint8Array(0)]);
  same(encoder.encodeInto('a😀€', new Uint8Array(7)), { read: 3, written: 5 });
  throws(() => encoder.encodeInto('a', []), { code: 'ERR_INVALID_ARG_TYPE' });
  throws(() => encoder.encode.call({}), TypeError);
});

test('TextDecoder gives the same text at once and byte by byte', () => {
  for (const [label, bytes, text] of samples) {
    const decoder = new TextDecoder(label);
    equal(decoder.decode(hex(bytes)), text);
    equal([...hex(bytes)].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })).join('') + decoder.decode(), text);
  }
});

test('labels lead to the names of the web', () => {
  same([' UTF8\n', 'latin1', 'utf-16', 'sjis'].map((label) => new TextDecoder(label).encoding), ['utf-8', 'windows-1252', 'utf-16le', 'shift_jis']);
  for (const label of ['', 'hex', 'replacement', '\u00a0utf-8', '\vutf-8']) throws(() => new TextDecoder(label), { name: 'RangeError', code: 'ERR_ENCODING_NOT_SUPPORTED' });
});

test('a fatal decoder refuses ill-formed bytes, and can be used again', () => {
  for (const [label, bad, good, text] of [['utf-8', 'e282', 'efbfbd', '\ufffd'], ['utf-16le', '00dc', 'fdff', '\ufffd'], ['shift_jis', '93', '61', 'a']]) {
    const decoder = new TextDecoder(label, { fatal: true });
    throws(() => decoder.decode(hex(bad)), { name: 'TypeError', code: 'ERR_ENCODING_INVALID_ENCODED_DATA' });
    equal(decoder.decode(hex(good)), text);
  }
});

test('TextDecoder takes any view, and can keep the mark', () => {
  const { buffer } = new Uint8Array(hex('efbbbf61'));
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  same([buffer, new DataView(buffer, 3), new Uint16Array(buffer)].map((input) => decoder.decode(input)), ['\ufeffa', 'a', '\ufeffa']);
  throws(() => decoder.decode('a'), { code: 'ERR_INVALID_ARG_TYPE' });
});

'use strict';
const assert = require('node:assert');
const buffer = require('node:buffer');
const { inspect } = require('node:util');
const { test, onNode } = require('../../../../testdata/harness.js');

const { strictEqual: equal, deepStrictEqual: same, throws } = assert;
const hex = (text) => Buffer.from(text, 'hex');
const wrongType = { code: 'ERR_INVALID_ARG_TYPE' };
const outOfRange = { name: 'RangeError', code: 'ERR_OUT_OF_RANGE' };
const outOfBounds = { name: 'RangeError', code: 'ERR_BUFFER_OUT_OF_BOUNDS' };
process.noDeprecation = true;

test('from copies arrays and views, and shares an ArrayBuffer', () => {
  same(Buffer.from([1, 257, -1, '2', NaN]), hex('0101ff0200'));
  same(Buffer.from(new Uint16Array([0x102, 3])), hex('0203'));
  same(Buffer.from({ length: 2, 0: 7 }), hex('0700'));
  same(Buffer.from(JSON.parse(JSON.stringify(hex('0a0b')))), hex('0a0b'));
  same(Buffer.from(Object('61'), 'hex'), hex('61'));
  same(Buffer.from({ [Symbol.toPrimitive]: () => 'a' }), hex('61'));
  same(Buffer.of(1, 2), hex('0102'));
  const memory = new Uint8Array([1, 2, 3, 4]);
  const [copy, view, part] = [Buffer.from(memory), Buffer.from(memory.buffer, 1, 2), Buffer.copyBytesFrom(memory, 1, 1)];
  memory[1] = 9;
  same([copy, view, part], [hex('01020304'), hex('0903'), hex('02')]);
  throws(() => Buffer.from(memory.buffer, 5), outOfBounds);
  throws(() => Buffer.from(memory.buffer, 1, 4), outOfBounds);
  for (const value of [undefined, null, 1, {}, () => {}]) throws(() => Buffer.from(value), wrongType);
});

test('a size past the limit is refused', () => {
  for (const allocate of [Buffer.alloc, Buffer.allocUnsafe, Buffer.allocUnsafeSlow, Buffer]) {
    for (const size of [-1, NaN, buffer.kMaxLength + 2, Infinity]) throws(() => allocate(size), outOfRange);
    equal(allocate(2.9).length, 2);
  }
  throws(() => Buffer.alloc('1'), wrongType);
  if (onNode) return;
  same({ ...buffer.constants }, { MAX_LENGTH: 2 ** 32, MAX_STRING_LENGTH: 2 ** 29 - 24 });
  throws(() => Buffer.from({ length: 2 ** 40 }), outOfRange);
  throws(() => Buffer.concat([hex('00')], 2 ** 40), outOfRange);
  throws(() => Buffer.concat(Array(4097).fill(Buffer.alloc(2 ** 20))), outOfRange);
});

test('packages can call, wrap and extend Buffer', () => {
  function Safe(value) { return Buffer(value); }
  Safe.prototype = Object.create(Buffer.prototype);
  for (const name in Buffer) Safe[name] = Buffer[name];
  same([new Safe('a'), Safe.from('a'), Safe.alloc(1, 'a'), new Buffer.from('a'), new Buffer('61', 'hex')], Array(5).fill(hex('61')));
  const adopted = Object.setPrototypeOf(new Uint8Array([104, 105]), Safe.prototype);
  equal(`${adopted}`, 'hi');
  equal(Buffer.prototype.toString.call(new Uint8Array([104])), 'h');
  same([adopted, hex('01').map((x) => x), new Uint8Array(1)].map(Buffer.isBuffer), [true, true, false]);
  equal(hex('01').constructor, buffer.Buffer);
});

test('each encoding goes both ways', () => {
  const cases = [
    ['utf8', 'aé€😀', '61c3a9e282acf09f9880'], ['UTF-16LE', 'a😀\ud800', '61003dd800de00d8'], ['binary', 'aÿ', '61ff'], ['ascii', 'ab', '6162'],
    ['hex', '00ff', '00ff'], ['base64', '+/8=', 'fbff'], ['base64url', '-_8', 'fbff'],
  ];
  for (const [encoding, text, bytes] of cases) {
    same([Buffer.from(text, encoding), hex(bytes).toString(encoding), Buffer.byteLength(text, encoding)], [hex(bytes), text, bytes.length / 2]);
    assert(Buffer.isEncoding(encoding));
  }
  same(['', 'utf9', 'constructor', undefined].map(Buffer.isEncoding), [false, false, false, false]);
  throws(() => Buffer.from('a', 'utf9'), { code: 'ERR_UNKNOWN_ENCODING' });
  throws(() => hex('00').toString('utf9'), { code: 'ERR_UNKNOWN_ENCODING' });
});

test('ill-formed text is repaired', () => {
  same(Buffer.from('\udc00a\ud800'), hex('efbfbd61efbfbd'));
  const replacements = { f09f98: 1, eda080: 3, c080: 2, e282: 1, f4908080: 4, ff: 1 };
  for (const [bytes, count] of Object.entries(replacements)) equal(hex(`${bytes}61`).toString(), `${'\ufffd'.repeat(count)}a`);
  equal(hex('efbbbf').toString(), '\ufeff');
  equal(hex('e1').toString('ascii'), 'a');
  same(Buffer.from('Ł', 'latin1'), hex('41'));
  same([hex('0aF'), hex('0azz0b')], [Buffer.of(10), Buffer.of(10)]);
  same(['Y Q\r\n==', 'YQ', 'YQ==YQ==', 'Y*Q'].map((text) => Buffer.from(text, 'base64').toString()), Array(4).fill('a'));
});

test('write and toString keep within their range', () => {
  const bytes = Buffer.alloc(5);
  same([bytes.write('a€€'), bytes.write('😀', 2), bytes.write('ab', 2, 'ucs2'), bytes.write('ffff', 4, 1, 'hex')], [4, 0, 2, 1]);
  same(bytes, hex('61e26100ff'));
  equal(Buffer.alloc(2).write('0102'.repeat(50), 'hex'), 2);
  throws(() => bytes.write('a', 6), outOfRange);
  throws(() => bytes.write(1), wrongType);
  same([bytes.toString('hex', -5, 1), bytes.toString('hex', 4, 99), bytes.toString('hex', 3, 2), bytes.hexSlice(1, 2)], ['61', 'ff', '', 'e2']);
  equal(bytes.latin1Write('xyz', 3), 2);
  throws(() => bytes.utf8Write('a', 6), outOfBounds);
  throws(() => bytes.utf8Slice(0, 6), outOfRange);
});

test('fill repeats its pattern', () => {
  same(Buffer.alloc(5, 'é'), hex('c3a9c3a9c3'));
  same(Buffer.alloc(4).fill('0102', 1, 'hex'), hex('00010201'));
  same(Buffer.alloc(4).fill(257, 1, 3), hex('00010100'));
  same(Buffer.alloc(3, hex('0708')), hex('070807'));
  same(hex('0101').fill(''), hex('0000'));
  throws(() => Buffer.alloc(1, 'zz', 'hex'), { code: 'ERR_INVALID_ARG_VALUE' });
  throws(() => Buffer.alloc(1).fill(1, 0, 2), outOfRange);
});

test('searching takes strings, bytes and numbers', () => {
  const text = Buffer.from('abcabc');
  same([text.indexOf('bc'), text.indexOf('bc', 2), text.indexOf(99 + 256, -2), text.indexOf(hex('6361')), text.indexOf('x'), text.indexOf('', 9)], [1, 4, 5, 2, -1, 6]);
  same([text.lastIndexOf('bc'), text.lastIndexOf('bc', 3), text.lastIndexOf('a', -7), text.lastIndexOf('61', 'hex')], [4, 1, -1, 3]);
  same([text.includes('ca'), text.includes('ca', 3)], [true, false]);
  const wide = hex('0061000061000061');
  same([wide.indexOf('a', 'utf16le'), wide.lastIndexOf('a', 'utf16le')], [4, 4]);
  throws(() => text.indexOf({}), wrongType);
});

test('comparing, copying and joining', () => {
  const bytes = hex('01020304');
  same([hex('02'), hex('0100'), hex('01')].sort(Buffer.compare), [hex('01'), hex('0100'), hex('02')]);
  same([bytes.equals(Uint8Array.of(1, 2, 3, 4)), bytes.equals(hex('01020305')), bytes.compare(hex('ff0203'), 1, 3, 1, 3)], [true, false, 0]);
  equal(bytes.copy(bytes, 1), 3);
  bytes.slice(-1)[0] = 9;
  same(bytes, hex('01010209'));
  throws(() => bytes.copy(bytes, -1), outOfRange);
  same([undefined, 1, 3].map((length) => Buffer.concat([hex('01'), Uint8Array.of(2)], length)), [hex('0102'), hex('01'), hex('010200')]);
  throws(() => Buffer.concat([bytes, 'a']), { message: /"list\[1\]"/ });
  same([hex('01020304').swap16(), hex('01020304').swap32(), hex('0102030405060708').swap64()], [hex('02010403'), hex('04030201'), hex('0807060504030201')]);
  throws(() => hex('01').swap16(), { code: 'ERR_INVALID_BUFFER_SIZE' });
});

test('numbers agree with DataView', () => {
  const kinds = { Int16: 'Int16', UInt16: 'Uint16', Int32: 'Int32', UInt32: 'Uint32', BigInt64: 'BigInt64', BigUInt64: 'BigUint64', Float: 'Float32', Double: 'Float64' };
  const source = hex('0081c2a3e4b5f697c8');
  const view = new DataView(source.buffer, source.byteOffset);
  for (const [kind, type] of Object.entries(kinds)) {
    for (const order of ['LE', 'BE']) {
      const value = source[`read${kind}${order}`](1);
      equal(value, view[`get${type}`](1, order === 'LE'));
      const target = Buffer.alloc(9);
      const end = target[`write${kind}${order}`](value, 1);
      same(target, Buffer.concat([source.subarray(0, end)], 9));
      throws(() => source[`read${kind}${order}`](8), outOfRange);
      throws(() => source[`read${kind}${order}`]('0'), wrongType);
      throws(() => Buffer.alloc(1)[`write${kind}${order}`](value), outOfBounds);
    }
  }
  same([source.readInt8(1), source.readUint8(1), source.readIntBE(1, 3), source.readUIntLE(1, 6)], [-127, 129, 0x81c2a3 - 2 ** 24, 0xf6b5e4a3c281]);
  const target = Buffer.alloc(8);
  target.writeIntBE(-2, 0, 6);
  same(target, hex('fffffffffffe0000'));
  target.writeDoubleBE(NaN);
  same(target, hex('7ff8000000000000'));
  for (const write of [() => target.writeUInt8(256), () => target.writeInt16LE(-32769), () => target.writeBigUInt64BE(-1n), () => target.writeIntLE(0, 0, 7)]) {
    throws(write, outOfRange);
  }
});

test('inspect shows the first bytes and further properties', () => {
  equal(inspect(Object.assign(hex('0aff'), { tag: 1 })), '<Buffer 0a ff, tag: 1>');
  buffer.INSPECT_MAX_BYTES = 1;
  equal(inspect(hex('010203')), '<Buffer 01 ... 2 more bytes>');
  buffer.INSPECT_MAX_BYTES = 50;
  throws(() => { buffer.INSPECT_MAX_BYTES = -1; }, outOfRange);
});

test('the checks and conversions of the module', () => {
  same([hex('c3a9'), hex('c3'), new ArrayBuffer(1)].map((bytes) => [buffer.isUtf8(bytes), buffer.isAscii(bytes)]), [[true, false], [false, false], [true, true]]);
  const detached = new ArrayBuffer(1);
  detached.transfer();
  if (!onNode) throws(() => buffer.isUtf8(detached), { code: 'ERR_INVALID_STATE' }); // as Node 25; 26 takes it for empty
  same(['latin1', 'ascii', 'ucs2'].map((to) => buffer.transcode(Buffer.from('é€'), 'utf8', to)), [hex('e93f'), hex('3f3f'), hex('e900ac20')]);
  throws(() => buffer.transcode(hex('00'), 'utf8', 'hex'), { code: 'U_ILLEGAL_ARGUMENT_ERROR' });
  same([btoa('ÿa'), atob(' /2 E= '), atob('YQ')], ['/2E=', 'ÿa', 'a']);
  for (const convert of [() => btoa('€'), () => atob('Y'), () => atob('YQ='), () => atob('-_8')]) throws(convert, { name: 'InvalidCharacterError' });
});

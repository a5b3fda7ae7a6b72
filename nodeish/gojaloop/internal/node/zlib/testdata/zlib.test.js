'use strict';
const assert = require('node:assert');
const { once } = require('node:events');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { test, onNode } = require('../../../../testdata/harness.js');

const { constants } = zlib;
const text = Buffer.from(Array.from({ length: 3000 }, (_, i) => `line ${i * i} of the text\n`).join(''));
const long = Buffer.concat(Array(6).fill(text));
const quick = { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } };
const pairs = [
  ['gzip', 'gunzip'], ['gzip', 'unzip'], ['deflate', 'inflate'], ['deflate', 'unzip'], ['deflateRaw', 'inflateRaw'],
  ['brotliCompress', 'brotliDecompress', quick], ['zstdCompress', 'zstdDecompress'],
];
const create = (verb, options) => zlib[`create${verb[0].toUpperCase()}${verb.slice(1)}`](options);
const hex = (digits) => Buffer.from(digits, 'hex');
const same = (a, b) => assert.ok(a.equals(b));

async function collect(stream) {
  const chunks = [];
  await once(stream.on('data', (chunk) => chunks.push(chunk)), 'end');
  return Buffer.concat(chunks);
}

test('each format goes there and back, in each form', async () => {
  for (const [pack, unpack, options] of pairs) {
    for (const input of [Buffer.alloc(0), long]) {
      same(zlib[`${unpack}Sync`](await promisify(zlib[pack])(input, options)), input);
      same(await promisify(zlib[unpack])(zlib[`${pack}Sync`](input, options)), input);
      same(await collect(create(pack, options).end(input).pipe(create(unpack))), input);
    }
  }
});

test('data from the C libraries is read, also a byte at a time', async () => {
  for (const [verb, digits] of [
    ['gunzip', '1f8b0808000000000003612e74787400cb48cdc9c9070086a6103605000000'], ['inflate', '789ccb48cdc9c90700062c0215'],
    ['brotliDecompress', '0b028068656c6c6f03'], ['zstdDecompress', '28b52ffd200529000068656c6c6f'],
  ]) {
    const stream = create(verb);
    for (const byte of hex(digits)) stream.write(Buffer.of(byte));
    assert.strictEqual(`${await collect(stream.end())}`, 'hello');
  }
});

test('headers tell the level and the window', () => {
  const header = (options) => zlib.deflateSync('a', options).toString('hex', 0, 2);
  assert.deepStrictEqual([{}, { level: 1 }, { level: 3 }, { level: 9 }, { windowBits: 9 }].map(header), ['789c', '7801', '785e', '78da', '1895']);
  same(zlib.inflateSync(zlib.deflateSync(text, { windowBits: 9 }), { windowBits: 9 }), text);
  assert.throws(() => zlib.inflateSync(zlib.deflateSync(text), { windowBits: 9 }), { message: 'invalid window size' });
});

test('a flush lets the reader have all so far', async () => {
  for (const [pack, unpack, options] of pairs) {
    const packer = create(pack, options);
    const unpacker = packer.pipe(create(unpack));
    for (const word of ['one', 'two']) {
      packer.write(word);
      packer.flush();
      assert.strictEqual(`${await once(unpacker, 'data')}`, word);
    }
    packer.close();
    unpacker.close();
  }
});

test('what follows a full flush or a reset stands alone', async () => {
  for (const resets of [false, true]) {
    const packer = zlib.createDeflateRaw();
    packer.write(text.subarray(0, 500));
    await new Promise((resolve) => { packer.flush(resets ? constants.Z_SYNC_FLUSH : constants.Z_FULL_FLUSH, resolve); });
    assert.strictEqual(packer.read().subarray(-4).toString('hex'), '0000ffff');
    if (resets) packer.reset();
    same(zlib.inflateRawSync(await collect(packer.end(text))), text);
  }
});

test('the last write that waits at the end finishes the data', async () => {
  const packer = zlib.createGzip();
  const chunks = [];
  packer.on('data', (chunk) => chunks.push(chunk)).write('a');
  const packed = await new Promise((resolve) => {
    packer.write('b', () => resolve(Buffer.concat(chunks)));
    packer.end();
  });
  assert.strictEqual(`${zlib.gunzipSync(packed)}`, 'ab');
});

test('params changes the level in the midst', async () => {
  const packer = zlib.createDeflate();
  const packed = collect(packer);
  packer.write(text);
  packer.params(0, constants.Z_DEFAULT_STRATEGY, () => packer.end(text));
  assert.ok((await packed).length > text.length && (await packed).length < 1.5 * text.length);
  same(zlib.inflateSync(await packed), Buffer.concat([text, text]));
});

test('dictionaries', () => {
  const dictionary = text.subarray(0, 2000);
  const input = text.subarray(500, 1500);
  for (const [pack, unpack] of [['deflate', 'inflate'], ['deflateRaw', 'inflateRaw'], ['zstdCompress', 'zstdDecompress']]) {
    const packed = zlib[`${pack}Sync`](input, { dictionary });
    assert.ok(packed.length < zlib[`${pack}Sync`](input).length, pack);
    same(zlib[`${unpack}Sync`](packed, { dictionary }), input);
  }
  const packed = zlib.deflateSync(input, { dictionary });
  assert.throws(() => zlib.inflateSync(packed), { code: 'Z_NEED_DICT', errno: 2, message: 'Missing dictionary' });
  assert.throws(() => zlib.inflateSync(packed, { dictionary: input }), { message: 'Bad dictionary' });
  same(zlib.inflateSync(zlib.deflateSync(input)), input); // nothing of the dictionary stays behind
  if (!onNode) assert.throws(() => zlib.brotliCompressSync(input, { dictionary }), { code: 'ERR_NOT_IMPLEMENTED' });
});

test('what follows the data', () => {
  const members = Buffer.concat([zlib.gzipSync('ab'), zlib.gzipSync('cd')]);
  assert.strictEqual(`${zlib.gunzipSync(Buffer.concat([members, hex('000001')]))}`, 'abcd');
  assert.throws(() => zlib.gunzipSync(Buffer.concat([members, text])), { message: 'incorrect header check' });
  for (const [pack, unpack, options] of pairs.slice(2, 6)) {
    const packed = zlib[`${pack}Sync`](text, options);
    const { buffer, engine } = zlib[`${unpack}Sync`](Buffer.concat([packed, text]), { info: true });
    same(buffer, text);
    assert.strictEqual(engine.bytesWritten, packed.length);
  }
});

test('damaged data', async () => {
  const packed = zlib.gzipSync(text);
  const half = packed.subarray(0, packed.length >> 1);
  assert.throws(() => zlib.gunzipSync(half), { code: 'Z_BUF_ERROR', errno: -5, message: 'unexpected end of file' });
  await assert.rejects(collect(zlib.createGunzip().end(half)), { code: 'Z_BUF_ERROR' });
  const start = zlib.gunzipSync(half, { finishFlush: constants.Z_SYNC_FLUSH });
  assert.ok(start.length > text.length / 3);
  same(start, text.subarray(0, start.length));
  packed[packed.length - 1] ^= 1;
  assert.throws(() => zlib.gunzipSync(packed), { code: 'Z_DATA_ERROR', message: 'incorrect length check' });
  packed[packed.length - 5] ^= 1;
  assert.throws(() => zlib.gunzipSync(packed), { message: 'incorrect data check' });
  assert.throws(() => zlib.inflateRawSync(hex('07')), { code: 'Z_DATA_ERROR' });
  assert.throws(() => zlib.brotliDecompressSync('this is not brotli'), { message: 'Decompression failed', code: /^ERR__ERROR_FORMAT_/ });
  assert.throws(() => zlib.zstdDecompressSync(text), { code: 'ZSTD_error_prefix_unknown', errno: 10 });
});

test('a bomb unfolds only as far as it is wanted', async () => {
  const bomb = Buffer.concat(Array(4000).fill(zlib.gzipSync(Buffer.alloc(1 << 20))));
  assert.throws(() => zlib.gunzipSync(bomb, { maxOutputLength: 1e6 }), { code: 'ERR_BUFFER_TOO_LARGE' });
  await assert.rejects(promisify(zlib.gunzip)(bomb, { maxOutputLength: 1e6 }), { code: 'ERR_BUFFER_TOO_LARGE' });
  const stream = zlib.createGunzip().end(bomb);
  await once(stream, 'readable');
  for (let i = 0; i < 10; i++) await promisify(zlib.gzip)(text);
  assert.ok(stream.readableLength < 300000);
  await once(stream.destroy(), 'close');
});

test('a package may drive the handle itself', () => {
  const engine = new zlib.Gunzip();
  const handle = engine._handle;
  const packed = zlib.gzipSync(long);
  handle.close = () => {};
  const parts = [[packed.subarray(0, 999), 0], [packed.subarray(999), 0], [Buffer.alloc(0), constants.Z_FINISH]].map(([chunk, kind]) => {
    const part = Buffer.from(engine._processChunk(chunk, kind));
    engine._handle = handle;
    return part;
  });
  same(Buffer.concat(parts), long);
  delete handle.close;
  engine.close();
});

test('arguments, codes and crc32', () => {
  assert.throws(() => zlib.gzipSync(1), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => zlib.createGzip({ level: 10 }), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => zlib.createBrotliCompress({ params: { 99: 1 } }), { code: 'ERR_BROTLI_INVALID_PARAM' });
  assert.deepStrictEqual([zlib.codes[-3], zlib.codes.Z_DATA_ERROR], ['Z_DATA_ERROR', -3]);
  assert.strictEqual(zlib.crc32(Buffer.from('56789'), zlib.crc32('1234')), 0xcbf43926);
});

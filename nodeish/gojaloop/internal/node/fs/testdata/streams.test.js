'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { pipeline } = require('node:stream/promises');
const { test } = require('../../../../testdata/harness.js');
const { folder } = require('./helpers.js');

function record(stream) {
  const events = [];
  for (const name of ['open', 'ready', 'end', 'finish', 'error']) stream.on(name, (error) => events.push(name === 'error' ? error.code : name));
  return new Promise((resolve) => { stream.on('close', () => resolve(events)); });
}

test('a file is piped to another', async () => {
  const content = Buffer.alloc(2_500_001, 'abcdefg');
  const at = folder({ from: content });
  const reader = fs.createReadStream(at('from'));
  const writer = fs.createWriteStream(at('to'), { flush: true });
  assert.ok(reader.pending && reader instanceof fs.ReadStream && writer instanceof fs.WriteStream);
  const events = await Promise.all([record(reader), record(writer), pipeline(reader, writer)]);
  assert.deepEqual(events, [['open', 'ready', 'end'], ['open', 'ready', 'finish'], undefined]);
  assert.deepEqual([reader.bytesRead, writer.bytesWritten, reader.fd, writer.fd], [content.length, content.length, null, null]);
  assert.ok(content.equals(fs.readFileSync(at('to'))));
});

test('the chunks of a large file have the size that was asked for', async () => {
  const content = Buffer.alloc(2_500_004, 'abcdefg');
  const chunks = [];
  await once(fs.createReadStream(folder({ file: content })('file'), { start: 3, highWaterMark: 100_000 }).on('data', (chunk) => chunks.push(chunk)), 'close');
  assert.deepEqual(chunks.map((chunk) => chunk.length), [...Array(25).fill(100_000), 1]);
  assert.ok(content.subarray(3).equals(Buffer.concat(chunks)));
});

test('ranges', async () => {
  const path = folder({ file: '0123456789' })('file');
  const read = (options) => fs.createReadStream(path, { encoding: 'utf8', ...options }).toArray();
  assert.deepEqual(await read({ start: 2, end: 6, highWaterMark: 2 }), ['23', '45', '6']);
  assert.deepEqual(await read({ end: 1 }), ['01']);
  assert.throws(() => read({ start: 2, end: 1 }), { code: 'ERR_OUT_OF_RANGE' });
  const writer = fs.createWriteStream(path, { flags: 'r+', start: 7, encoding: 'hex' });
  writer.write('61');
  writer.write('62');
  await record(writer.end());
  assert.deepEqual(await read({ start: 6 }), ['6ab9']);
});

test('a failure is an event', async () => {
  const at = folder();
  assert.deepEqual(await record(fs.createReadStream(at('gone'))), ['ENOENT']);
  assert.deepEqual(await record(fs.createReadStream(at()).resume()), ['open', 'ready', 'EISDIR']);
  assert.deepEqual(await record(fs.createWriteStream(at('gone/file')).end('x')), ['ENOENT']);
});

test('a descriptor stays open without autoClose, and a FileHandle closes with its stream', async () => {
  const path = folder({ file: 'abc' })('file');
  const fd = fs.openSync(path);
  await once(fs.createReadStream(null, { fd, autoClose: false }).resume(), 'end');
  fs.closeSync(fd);
  const handle = await fs.promises.open(path, 'a');
  await record(handle.createWriteStream().end('d'));
  assert.deepEqual([handle.fd, fs.readFileSync(path, 'utf8')], [-1, 'abcd']);
});

test('a short write is continued', async () => {
  const path = folder()('file');
  const write = (fd, buffer, offset, length, position, callback) => fs.write(fd, buffer, offset, Math.min(length, 2), position, callback);
  await record(fs.createWriteStream(path, { start: 0, fs: { open: fs.open, close: fs.close, write } }).end('abcde'));
  assert.equal(fs.readFileSync(path, 'utf8'), 'abcde');
});

test('a subclass may open the file itself, on a copy of fs', async () => {
  const copy = Object.defineProperties({}, Object.getOwnPropertyDescriptors(fs));
  function Reader(...args) { copy.ReadStream.apply(this, args); }
  Reader.prototype = Object.create(copy.ReadStream.prototype);
  Reader.prototype.open = function () {
    copy.open(this.path, this.flags, this.mode, (error, fd) => {
      if (error) {
        this.emit('error', error);
      } else {
        this.fd = fd;
        this.emit('open', fd);
      }
    });
  };
  const at = folder({ file: 'abc' });
  assert.deepEqual(await new Reader(at('file'), 'utf8').toArray(), ['abc']);
  assert.deepEqual(await record(new Reader(at('gone'))), ['ENOENT']);
});

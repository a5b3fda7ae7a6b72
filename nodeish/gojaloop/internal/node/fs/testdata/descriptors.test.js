'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { Readable } = require('node:stream');
const { promisify } = require('node:util');
const { test } = require('../../../../testdata/harness.js');
const { folder, testForms } = require('./helpers.js');

testForms('reads and writes, at a position or the file\'s own', async (api) => {
  const at = folder();
  const fd = await api.open(at('file'), 'w+');
  await api.write(fd, 'abc');
  await api.write(fd, Buffer.from('-def-'), 1, 3);
  await api.write(fd, '58', 0, 'hex');
  await api.writev(fd, [Buffer.from('g'), new DataView(Uint8Array.of(104).buffer)]);
  await api.write(fd, Buffer.from('-Y'), { offset: 1, position: 2 });
  const buffer = Buffer.alloc(6, '.');
  await api.read(fd, buffer, 1, 4, 0n);
  assert.equal(buffer.toString(), '.XbYd.');
  const parts = [Buffer.alloc(2), Buffer.alloc(4, '.')];
  await api.readv(fd, parts, 4);
  assert.deepEqual(parts.map(String), ['ef', 'gh..']);
  assert.equal(await api.readFile(fd, 'utf8'), '');
  await api.ftruncate(fd, 2);
  await api.futimes(fd, 3, 4);
  await api.fsync(fd);
  await api.fdatasync(fd);
  const { size, mtimeMs } = await api.fstat(fd);
  assert.deepEqual([size, mtimeMs], [2, 4000]);
  await api.close(fd);
  await assert.rejects(api.fstat(fd), { code: 'EBADF', syscall: 'fstat' });
  await assert.rejects(api.close(fd), { code: 'EBADF' });
}, ['sync', 'callback']);

test('the short forms of read, and their checks', async () => {
  const fd = fs.openSync(folder({ file: 'abcdef' })('file'));
  const buffer = Buffer.alloc(2);
  assert.deepEqual({ ...await promisify(fs.read)(fd, { buffer }) }, { bytesRead: 2, buffer: Buffer.from('ab') });
  assert.equal(fs.readSync(fd, buffer, { offset: 1 }), 1);
  const rest = await promisify(fs.read)(fd);
  assert.deepEqual([String(buffer), rest.bytesRead, rest.buffer.length], ['ac', 3, 16384]);
  assert.throws(() => fs.readSync(fd, buffer, 1, 2, 0), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => fs.readSync(fd, buffer, 0, 1, '0'), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => fs.writeSync(fd, buffer, 3), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => fs.writeSync(fd, 'x'), { code: 'EBADF', syscall: 'write' });
  fs.closeSync(fd);
});

test('an open file can be renamed and removed', () => {
  const at = folder({ file: 'still here' });
  const fd = fs.openSync(at('file'));
  fs.renameSync(at('file'), at('moved'));
  fs.unlinkSync(at('moved'));
  assert.equal(fs.readFileSync(fd, 'utf8'), 'still here');
  fs.closeSync(fd);
});

test('a FileHandle', async () => {
  const at = folder();
  const handle = await fs.promises.open(at('file'), 'w+');
  assert.deepEqual({ ...await handle.write('ab') }, { bytesWritten: 2, buffer: 'ab' });
  await handle.writev([Buffer.from('c')]);
  await handle.writeFile(['d', Buffer.from('e')]);
  await fs.promises.appendFile(handle, Readable.from(['f', 'g']));
  await assert.rejects(handle.writeFile([1]), { code: 'ERR_INVALID_ARG_TYPE' });
  await handle.truncate(6);
  const { bytesRead, buffer } = await handle.read({ position: 1 });
  assert.equal(buffer.toString('utf8', 0, bytesRead), 'bcdef');
  const closed = once(handle, 'close');
  const [stats] = await Promise.all([handle.stat(), handle.close(), handle.close(), closed]);
  assert.deepEqual([stats.size, handle.fd], [6, -1]);
  await assert.rejects(handle.stat(), { code: 'EBADF', syscall: 'fstat' });
});

test('a FileHandle as lines and as a web stream, and a file as a Blob', async () => {
  const path = folder({ file: 'one\r\ntwo' })('file');
  const lines = [];
  for await (const line of (await fs.promises.open(path)).readLines()) lines.push(line);
  assert.deepEqual(lines, ['one', 'two']);
  const handle = await fs.promises.open(path);
  const chunks = [];
  for await (const chunk of handle.readableWebStream({ autoClose: true })) chunks.push(chunk);
  assert.equal(Buffer.concat(chunks).toString(), 'one\r\ntwo');
  assert.throws(() => handle.readableWebStream(), { code: 'ERR_INVALID_STATE' });
  assert.equal(await (await fs.openAsBlob(path)).text(), 'one\r\ntwo');
});

test('a Dir', async () => {
  const at = folder({ a: '', b: '', 'c/d': '' });
  const names = [];
  const tree = await fs.promises.opendir(at(), { recursive: true, bufferSize: 1 });
  for await (const entry of tree) names.push(entry.name);
  assert.deepEqual(names.sort(), ['a', 'b', 'c', 'd']);
  await assert.rejects(tree.read(), { code: 'ERR_DIR_CLOSED' });
  const dir = fs.opendirSync(at('c'));
  const reads = [dir.read(), dir.read()];
  assert.throws(() => dir.readSync(), { code: 'ERR_DIR_CONCURRENT_OPERATION' });
  const [entry, end] = await Promise.all(reads);
  assert.deepEqual([entry.name, entry.parentPath, entry.isFile(), end, dir.path], ['d', at('c'), true, null, at('c')]);
  dir.closeSync();
  assert.throws(() => dir.closeSync(), { code: 'ERR_DIR_CLOSED' });
});

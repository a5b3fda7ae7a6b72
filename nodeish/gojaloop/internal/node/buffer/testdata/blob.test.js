'use strict';
const assert = require('node:assert');
const { resolveObjectURL } = require('node:buffer');
const { EOL } = require('node:os');
const { test } = require('../../../../testdata/harness.js');

const { strictEqual: equal, deepStrictEqual: same, throws } = assert;

test('a Blob keeps a copy of its parts', async () => {
  const bytes = Uint8Array.of(98);
  const blob = new Blob(['é', bytes, bytes.buffer, new Blob(['c']), 1], { type: 'Text/Plain' });
  bytes[0] = 0;
  (await blob.bytes()).fill(0);
  same([blob.size, blob.type, await blob.text(), (await blob.arrayBuffer()).byteLength], [6, 'text/plain', 'ébbc1', 6]);
  equal(await new Blob(['a\n'], { endings: 'native' }).text(), `a${EOL}`);
  equal(new Blob([], { type: 'é' }).type, '');
  throws(() => new Blob('a'), { code: 'ERR_INVALID_ARG_TYPE' });
  await assert.rejects(Blob.prototype.text.call({}), { code: 'ERR_INVALID_THIS' });
});

test('slice cuts across parts', async () => {
  const blob = new Blob(['ab', 'cd', 'ef']);
  same(await Promise.all([[1, 5], [-3], [4, 2], [0, 99]].map((range) => blob.slice(...range).text())), ['bcde', 'def', '', 'abcdef']);
});

test('stream gives the parts, and leaves the Blob whole', async () => {
  const blob = new Blob(['ab', '', 'c']);
  const reader = blob.stream().getReader();
  let text = '';
  for (let step = await reader.read(); !step.done; step = await reader.read()) text += Buffer.from(step.value);
  same([text, await blob.text()], ['abc', 'abc']);
});

test('a File has a name and a time, also when cloned', async () => {
  const file = structuredClone(new File(['a'], 'b.txt', { lastModified: 5, type: 'x/y' }));
  same([file instanceof Blob, file.name, file.lastModified, file.type, await file.text()], [true, 'b.txt', 5, 'x/y', 'a']);
  throws(() => new File([]), { code: 'ERR_MISSING_ARGS' });
});

test('an object URL lasts until it is revoked', async () => {
  const url = URL.createObjectURL(new Blob(['a']));
  equal(await resolveObjectURL(url).text(), 'a');
  URL.revokeObjectURL(url);
  equal(resolveObjectURL(url), undefined);
});

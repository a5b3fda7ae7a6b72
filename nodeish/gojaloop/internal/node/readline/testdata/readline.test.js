'use strict';
const assert = require('node:assert');
const { once } = require('node:events');
const readline = require('node:readline');
const promises = require('node:readline/promises');
const { PassThrough, Readable, Writable } = require('node:stream');
const { test } = require('../../../../testdata/harness.js');

process.env.TERM = 'xterm';

function screen() {
  const output = new Writable({ write(chunk, _, done) { output.text += chunk; done(); } });
  return Object.assign(output, { text: '', columns: 20 });
}

function terminal(options, { createInterface } = readline) {
  const input = new PassThrough();
  const output = screen();
  return { reader: createInterface({ input, output, terminal: true, ...options }), output, type: (text) => input.emit('data', text) };
}

async function linesOf(chunks) {
  const lines = [];
  for await (const line of readline.createInterface({ input: Readable.from(chunks), crlfDelay: Infinity })) lines.push(line);
  return lines;
}

test('lines end in any way, wherever the chunks are cut', async () => {
  const bytes = Buffer.from('a\r\n€\r\rb\n\nc\u2028last');
  for (let cut = 1; cut < bytes.length; cut++) {
    assert.deepStrictEqual(await linesOf([bytes.subarray(0, cut), bytes.subarray(cut)]), ['a', '€', '', 'b', '', 'c', 'last']);
  }
});

test('iteration gets every line of a burst, and the error of the input', async () => {
  assert.strictEqual((await linesOf(['x\n'.repeat(3000), 'y\n'])).length, 3001);
  await assert.rejects(linesOf([Promise.reject(new Error('unreadable'))]), { message: 'unreadable' });
});

test('a question takes the next line, unless it is aborted', async () => {
  const { reader, output, type } = terminal({ terminal: false }, promises);
  const answer = reader.question('Name? ');
  type('Ada\n');
  assert.deepStrictEqual([await answer, output.text, reader.getPrompt()], ['Ada', 'Name? ', '> ']);
  const controller = new AbortController();
  const dropped = reader.question('Age? ', { signal: controller.signal });
  controller.abort();
  await assert.rejects(dropped, { name: 'AbortError' });
  const line = once(reader, 'line');
  type('36\n');
  assert.deepStrictEqual(await line, ['36']);
  reader.close();
  await assert.rejects(reader.question('More? '), { code: 'ERR_USE_AFTER_CLOSE' });
});

test('sequences become keys', () => {
  const input = new PassThrough();
  const keys = [];
  readline.emitKeypressEvents(input);
  input.on('keypress', (_, key) => keys.push(['ctrl', 'meta', 'shift'].filter((name) => key[name]).concat(key.name).join('+')));
  for (const piece of ['Q\x03\x1bx\x1b[', '1;5C\x1bOP\x1b[15;2~\x1b[Z\x1b[200~']) input.emit('data', piece);
  assert.deepStrictEqual(keys, ['shift+q', 'ctrl+c', 'meta+x', 'ctrl+right', 'f1', 'shift+f5', 'shift+tab', 'paste-start']);
});

test('keys edit the line', () => {
  for (const [keys, expected] of [
    ['ac\x1b[Db', 'ab|c'], ['a😀\x7f', 'a|'], ['one two\x17', 'one |'], ['one two\x01\x1bd', '|two'], ['one two\x1bb\x0b\x01\x19', 'two|one '],
    ['a\x15b\x15\x19\x1by', 'a|'], ['ab\x01\x04', '|b'], ['ab\x15\x1f', 'ab|'], ['ab\x15\x1f\x1e', '|'],
  ]) {
    const { reader, type } = terminal();
    type(keys);
    assert.strictEqual(`${reader.line.slice(0, reader.cursor)}|${reader.line.slice(reader.cursor)}`, expected, JSON.stringify(keys));
  }
});

test('the history is bounded, and searched by what has been typed', () => {
  const { reader, type } = terminal({ historySize: 3, removeHistoryDuplicates: true });
  type('old\rgit a\rls\r\ngit b\rls\r');
  assert.deepStrictEqual(reader.history, ['ls', 'git b', 'git a']);
  type('g\x1b[A\x1b[A');
  assert.strictEqual(reader.line, 'git a');
  type('\x1b[B\x1b[B');
  assert.strictEqual(reader.line, 'g');
});

test('a tab completes, and a second one lists', () => {
  const { reader, output, type } = terminal({ completer: (text) => [['start', 'status'], text] });
  for (const key of 's\t') type(key);
  assert.strictEqual(reader.line, 'sta');
  type('\t');
  assert.ok(output.text.includes('\r\nstart   status\r\n'));
});

test('the position counts wide characters and wrapping, but not colours', () => {
  const { reader, type } = terminal({ prompt: '\x1b[1m>\x1b[0m' });
  type('字'.repeat(10));
  assert.deepStrictEqual(reader.getCursorPos(), { cols: 2, rows: 1 });
});

test('Ctrl+C closes, unless there is a listener', () => {
  const { reader, type } = terminal();
  reader.once('SIGINT', () => {});
  type('\x03');
  assert.ok(!reader.closed);
  type('\x03');
  assert.ok(reader.closed);
});

test('the cursor functions write their codes', async () => {
  const output = screen();
  readline.cursorTo(output, 1, 2);
  readline.moveCursor(output, -1, 3);
  readline.clearLine(output, 1);
  await new promises.Readline(output).clearLine(0).rollback().cursorTo(0).clearScreenDown().commit();
  assert.strictEqual(output.text, '\x1b[3;2H\x1b[1D\x1b[3B\x1b[0K\x1b[1G\x1b[0J');
  assert.throws(() => readline.cursorTo(output, undefined, 1), { code: 'ERR_INVALID_CURSOR_POS' });
});

'use strict';
const assert = require('node:assert');
const util = require('node:util');
const { test } = require('../../../../testdata/harness.js');

test('a wrong type names what was received', () => {
  for (const [value, text] of [
    [null, 'null'], [1n, 'type bigint (1n)'], [[], 'an instance of Array'], [Object.create(null), '[Object: null prototype] {}'],
    ['x'.repeat(40), `type string ('${'x'.repeat(25)}...')`], ["it's", 'type string ("it\'s")'],
  ]) assert.throws(() => util.promisify(value), { name: 'TypeError', message: `The "original" argument must be of type function. Received ${text}` });
});

test('a large number is grouped', () => {
  assert.throws(() => util.getSystemErrorName(2 ** 40), {
    name: 'RangeError', message: 'The value of "err" is out of range. It must be a negative integer. Received 1_099_511_627_776',
  });
});

test('the code shows in the stack and the string, and the stack starts where the check was', () => {
  assert.throws(() => util.promisify(1), (error) => {
    assert.match(error.stack, /^TypeError \[ERR_INVALID_ARG_TYPE\]: .*\n {4}at (Object\.)?promisify /);
    assert.match(String(error), /^TypeError \[ERR_INVALID_ARG_TYPE\]: The/);
    assert.deepStrictEqual(Object.keys(error), ['code']);
    return true;
  });
});

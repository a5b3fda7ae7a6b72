'use strict';
const assert = require('node:assert');
const { test } = require('../../../../testdata/harness.js');

const date = new Date('2024-03-05T00:05:09.045Z');

test('DateTimeFormat lays out the fields that are asked for', () => {
  for (const [options, text] of [
    [{}, '3/5/2024'],
    [{ dateStyle: 'full', timeStyle: 'long' }, 'Tuesday, March 5, 2024 at 12:05:09 AM UTC'],
    [{ dateStyle: 'short', timeStyle: 'short' }, '3/5/24, 12:05 AM'],
    [{ month: 'short', year: 'numeric', era: 'short' }, 'Mar 2024 AD'],
    [{ weekday: 'short', hour: 'numeric', minute: 'numeric', hour12: false }, 'Tue 00:05'],
    [{ minute: 'numeric', second: 'numeric', fractionalSecondDigits: 2 }, '05:09.04'],
    [{ hour: 'numeric', timeZone: '+05:30', timeZoneName: 'short' }, '5 AM GMT+5:30'],
  ]) assert.strictEqual(Intl.DateTimeFormat('en-US', { timeZone: 'UTC', ...options }).format(date), text);
  assert.deepStrictEqual(new Intl.DateTimeFormat('en', { month: 'long', day: '2-digit', timeZone: 'UTC' }).formatToParts(date), [
    { type: 'month', value: 'March' }, { type: 'literal', value: ' ' }, { type: 'day', value: '05' },
  ]);
});

test('a named zone has its summer time', () => {
  if (process.platform === 'win32') return; // Windows has no database that Go reads
  const format = (time) => new Date(time).toLocaleString('en-US', { timeZone: 'America/New_York', timeZoneName: 'short' });
  assert.deepStrictEqual([date, '2024-07-01T12:00Z'].map(format), ['3/4/2024, 7:05:09 PM EST', '7/1/2024, 8:00:00 AM EDT']);
});

test('the default zone is that of Date', () => {
  assert.strictEqual(new Date(2024, 0, 2, 15, 4, 5).toLocaleTimeString('en-US'), '3:04:05 PM');
  assert.strictEqual(new Date(2024, 0, 2).toLocaleDateString('en-US'), '1/2/2024');
});

test('bad dates and options are refused', () => {
  assert.strictEqual(new Date(NaN).toLocaleString(), 'Invalid Date');
  assert.throws(() => new Intl.DateTimeFormat().format(NaN), RangeError);
  for (const timeZone of ['Mars/Olympus', '', 'Local']) assert.throws(() => new Intl.DateTimeFormat('en', { timeZone }), RangeError);
  assert.throws(() => new Intl.DateTimeFormat('en', { dateStyle: 'long', day: 'numeric' }), TypeError);
});

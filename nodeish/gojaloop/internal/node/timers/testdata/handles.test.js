'use strict';
const { test } = require('../../testdata/harness.js');

test('a timeout gets its arguments', () => new Promise((resolve, reject) => {
  setTimeout((word) => (word === 'a' ? resolve() : reject(new Error(word))), 1, 'a');
}));

// What the tests of fs share.
'use strict';
const fs = require('node:fs');
const { join, dirname } = require('node:path');
const { promisify } = require('node:util');
const { test, scratch } = require('../../../../testdata/harness.js');

const windows = process.platform === 'win32';

// Makes a folder that holds the files, by their paths. It returns a function that names what is in it.
function folder(files = {}) {
  const root = fs.mkdtempSync(join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, name)), { recursive: true });
    fs.writeFileSync(join(root, name), content);
  }
  return (...names) => join(root, ...names);
}

const forms = {
  sync: (name) => async (...args) => fs[`${name}Sync`](...args),
  callback: (name) => (...args) => promisify(fs[name])(...args),
  promise: (name) => fs.promises[name],
};

// Runs body for each form, with an fs whose members all return promises.
function testForms(name, body, names = Object.keys(forms)) {
  for (const form of names) test(`${name} (${form})`, () => body(new Proxy({}, { get: (_, member) => forms[form](member) }), form));
}

const slashed = (paths) => paths.map((path) => path.replaceAll('\\', '/')).sort();

module.exports = { windows, folder, testForms, slashed };

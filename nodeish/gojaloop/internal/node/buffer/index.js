// The module buffer.
const { lazily } = require('../bootstrap/lazily.js');
const { checkNumber } = require('../errors/checks.js');
const { kMaxLength, kStringMaxLength } = require('./basics.js');
const { shown } = require('./methods.js');

/** @typedef {import('./buffer.js').Buffer} Buffer */

module.exports = lazily({
  Buffer: require('./buffer.js').Buffer,
  kMaxLength,
  kStringMaxLength,
  constants: Object.freeze({ MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: kStringMaxLength }),
  get INSPECT_MAX_BYTES() { return shown.most; },
  set INSPECT_MAX_BYTES(value) {
    checkNumber(value, 'INSPECT_MAX_BYTES', 0);
    shown.most = value;
  },
}, {
  transcode: () => require('./convert.js').transcode,
  isUtf8: () => require('./convert.js').isUtf8,
  isAscii: () => require('./convert.js').isAscii,
  atob: () => require('./convert.js').atob,
  btoa: () => require('./convert.js').btoa,
  Blob: () => require('./blob.js').Blob,
  File: () => require('./blob.js').File,
  resolveObjectURL: () => require('./blob.js').resolveObjectURL,
});

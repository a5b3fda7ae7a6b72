// Warnings that Node gives for a program's own code, and not for its packages.
const { calledFromPackage } = require('./binding');

/** @type {Set<string>} */
const given = new Set();

/** @type {(code: string, message: string) => void} */
const warnOnce = (code, message) => {
  if (given.has(code) || calledFromPackage()) return;
  given.add(code);
  require('../process/index.js').emitWarning(message, 'DeprecationWarning', code);
};

module.exports = { warnOnce };

// The errors and warnings of require.
const { codedError, invalidType, invalidValue, notImplemented } = require('../errors/index.js');

/** @type {(request: string, parent: import('./commonjs.js').Parent) => Error} */
function notFound(request, parent) {
  /** @type {string[]} */
  const requireStack = [];
  const seen = new Set();
  for (let module = parent; module && !seen.has(module); module = module.parent) {
    seen.add(module);
    requireStack.push(module.filename || module.id);
  }
  const trail = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
  return Object.assign(new Error(`Cannot find module '${request}'${trail}`), { code: 'MODULE_NOT_FOUND', requireStack });
}

/** @param {string} request */
const unknownBuiltin = (request) => codedError(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${request}`);

/** @type {(name: string, request: unknown) => Error} */
const invalidRequest = (name, request) => (request === '' ? invalidValue(name, request, 'must be a non-empty string') : invalidType(name, 'string', request));

/** @param {string} filename */
const addon = (filename) => notImplemented(`Loading the native addon ${filename}`);

/** @type {(paths: unknown) => string[]} */
function checkPaths(paths) {
  if (!Array.isArray(paths)) throw invalidValue('options.paths', paths);
  if (paths.some((path) => typeof path !== 'string')) throw invalidType('paths', 'array of strings', paths);
  return paths.map((path) => path || '.');
}

/** @type {(code: string, message: string) => void} */
const deprecate = (code, message) => { require('../process/index.js').emitWarning(message, 'DeprecationWarning', code); };

module.exports = { notFound, unknownBuiltin, invalidRequest, addon, checkPaths, deprecate };

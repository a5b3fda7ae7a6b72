// The module vm, which loads and does nothing more.
module.exports = require('../errors/index.js').lack({}, 'vm', [
  'Script', 'compileFunction', 'createContext', 'createScript', 'isContext', 'measureMemory', 'runInContext', 'runInNewContext',
  'runInThisContext',
]);

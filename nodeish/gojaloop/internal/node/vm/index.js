// The module vm, which loads and does nothing more.
module.exports = require('../absent/index.js').lackOther({}, 'vm', 'Script compileFunction createContext createScript isContext measureMemory runInContext runInNewContext runInThisContext');

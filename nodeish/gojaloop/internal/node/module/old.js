// CommonJS modules: require, its cache, and the module object.
const binding = require('../old/binding').all();
const { checkType, codedError, invalidValue } = require('../errors/old.js');
const { dirname } = require('../path/index.js');
const { apply } = Reflect;

const cache = Object.create(null);
let main;

function notFound(id, parent) {
  if (id.startsWith('node:')) return codedError(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${id}`);
  const requireStack = [];
  for (let module = parent; module; module = module.parent) requireStack.push(module.filename);
  const trail = requireStack.length > 0 ? ['\nRequire stack:', ...requireStack].join('\n- ') : '';
  return Object.assign(new Error(`Cannot find module '${id}'${trail}`), { code: 'MODULE_NOT_FOUND', requireStack });
}

// Returns a file's name, or a native module's exports in an array.
function find(id, from, parent) {
  checkType(id, 'id', 'string');
  if (id === '') throw invalidValue('id', 'must be a non-empty string', id);
  const found = binding.findModule(id, from);
  if (found === null) throw notFound(id, parent);
  return found;
}

function parseJSON(filename, text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SyntaxError(`${filename}: ${error.message}`);
  }
}

function run(module) {
  const { exports, filename, path } = module;
  const text = binding.readText(filename);
  if (filename.endsWith('.json')) module.exports = parseJSON(filename, text);
  else apply(binding.compileModule(filename, text), exports, [exports, module.require, module, filename, path]);
  module.loaded = true;
}

function exportsOf(found, parent, isMain = false) {
  if (typeof found !== 'string') return found[0];
  if (cache[found] !== undefined) return cache[found].exports;
  const module = { id: isMain ? '.' : found, path: dirname(found), exports: {}, filename: found, loaded: false };
  if (isMain) main = module;
  Object.defineProperties(module, {
    parent: { value: parent, writable: true },
    require: { value: requireFor(module), writable: true },
  });
  cache[found] = module;
  try {
    run(module);
  } finally {
    if (!module.loaded) delete cache[found];
  }
  return module.exports;
}

function complete(require, locate) {
  function resolve(id) {
    const found = locate(id);
    return typeof found === 'string' ? found : id;
  }
  return Object.assign(require, { resolve, main, cache });
}

function requireFor(module) {
  const known = new Map(); // spares the disk when a function requires on every call
  function locate(id) {
    if (!known.has(id) || (typeof known.get(id) === 'string' && !cache[known.get(id)])) known.set(id, find(id, module.filename, module));
    return known.get(id);
  }
  return complete(function require(id) { return exportsOf(locate(id), module); }, locate);
}

// The global require is for scripts that are no modules.
const fromCaller = (id) => find(id, binding.callerFile(), null);

module.exports = {
  require: complete(function require(id) { return exportsOf(fromCaller(id), null); }, fromCaller),
  runMain(path) { exportsOf(find(path, path, null), null, main === undefined); },
};

// Gives each file its own require, and a module object with Node's fields.
const { checkType, invalidValue } = load('errors');
const { apply } = Reflect;

let main;
let mainIsNext = false;

function define(module, filename, path, find, body) {
  const isMain = mainIsNext;
  mainIsNext = false;
  if (isMain) main = module;
  function require(id) {
    checkType(id, 'id', 'string');
    if (id === '') throw invalidValue('id', 'must be a non-empty string', id);
    return find(id);
  }
  require.main = main;
  Object.assign(module, { id: isMain ? '.' : filename, path, filename, loaded: false });
  Object.defineProperty(module, 'require', { value: require, writable: true, configurable: true });
  apply(body, module.exports, [module.exports, require, module, filename, path]);
  module.loaded = true;
}
Object.defineProperty(require, 'define', { value: define });

return {
  runMain(path) {
    mainIsNext = main === undefined;
    try {
      require(path);
    } finally {
      mainIsNext = false;
    }
  },
  moduleNotFound: (id) => Object.assign(new Error(`Cannot find module '${id}'`), { code: 'MODULE_NOT_FOUND' }),
};

// The built-in module "module": the class of commonjs.js, with the members that require itself does not need.
const binding = require('./binding');
const { Module, placeAt, requireFor, runMain } = require('./commonjs.js');
const { checkBoolean, checkObject } = require('../errors/checks.js');
const { invalidType, invalidValue, lack } = require('../errors/index.js');

const path = () => require('../path/index.js');
const process = () => require('../process/index.js');

/**
 * Returns the text of a URL object, and any other value as it is.
 * @type {(location: unknown) => unknown}
 */
const textOf = (location) => (typeof location === 'object' && location !== null && 'href' in location ? location.href : location);

/** @param {unknown} filename */
function createRequire(filename) {
  const text = textOf(filename);
  if (typeof text !== 'string' || !(/^file:/i.test(text) || path().isAbsolute(text))) {
    throw invalidValue('filename', filename, 'must be a file URL object, file URL string, or absolute path string');
  }
  const file = /^file:/i.test(text) ? binding.filePath(text) : text;
  const place = placeAt(file.endsWith('/') || file.endsWith(path().sep) ? `${file}noop.js` : file);
  return requireFor(() => place);
}

/** @type {(specifier: unknown, base?: unknown) => string | undefined} */
function findPackageJSON(specifier, base = 'data:') {
  const [request, parent] = [textOf(specifier), textOf(base)];
  if (typeof request !== 'string') throw invalidType('specifier', 'string', specifier);
  if (typeof parent !== 'string') throw invalidType('base', 'string', base);
  return binding.findManifest(request, path().isAbsolute(parent) ? binding.fileURL(parent) : parent) || undefined;
}

let sourceMaps = Object.freeze({ enabled: Boolean(), nodeModules: Boolean(), generatedCode: Boolean() });

/**
 * The setting is only kept: a file's own source map is never read.
 * @type {(enabled: unknown, options?: unknown) => void}
 */
function setSourceMapsSupport(enabled, options = {}) {
  checkBoolean(enabled, 'enabled');
  checkObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = /** @type {Record<string, unknown>} */ (options);
  checkBoolean(nodeModules, 'options.nodeModules');
  checkBoolean(generatedCode, 'options.generatedCode');
  sourceMaps = Object.freeze({ enabled, nodeModules, generatedCode });
}

const compileCacheStatus = Object.freeze({ FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 });

module.exports = lack(Object.assign(Module, {
  Module,
  builtinModules: Object.freeze(binding.builtinNames()),
  constants: Object.freeze({ compileCacheStatus }),
  createRequire,
  findPackageJSON,
  syncBuiltinESMExports() { require('./records.js').refreshBuiltins(); },
  runMain(file = process().argv[1]) { runMain(path().resolve(file)); },
  _pathCache: Object.create(null),
  _stat: binding.kindOf,
  _initPaths() { Module.globalPaths = [...new Set([...(process().env.NODE_PATH ?? '').split(path().delimiter).filter(Boolean), ...binding.modulePaths()])]; },
  _preloadModules(/** @type {string[]} */ requests = []) {
    const place = placeAt(path().resolve('preload'));
    for (const request of requests) place.require(request);
  },
  setSourceMapsSupport,
  getSourceMapsSupport: () => sourceMaps,
  findSourceMap: () => undefined,
  // Programs call this as they start, and Node too reports a failure rather than throw.
  enableCompileCache: () => ({ status: compileCacheStatus.FAILED, message: 'gojaloop has no compile cache on disk' }),
  getCompileCacheDir: () => undefined,
  flushCompileCache() {},
}), 'module', ['register', 'registerHooks', 'stripTypeScriptTypes', 'SourceMap']);

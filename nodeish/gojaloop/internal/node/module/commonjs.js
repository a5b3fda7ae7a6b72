// CommonJS modules. Every runtime loads this file, so all that is rare is in others. Packages
// patch the members of Module, so each step goes through it.
const binding = require('./binding');

const { apply, defineProperty } = Reflect;
const failures = () => require('./failures.js');

/** @typedef {(module: Module, filename: string) => void} Extension */
/** @typedef {Module | null | undefined} Parent */

/** @type {(target: object, key: string, value: unknown, enumerable: boolean) => void} */
const define = (target, key, value, enumerable) => { defineProperty(target, key, { value, enumerable, writable: true, configurable: true }); };

/** @type {Module | undefined} */
let main;
let hasRun = false;
/** The file that the host has asked for, until it is compiled. */
let entry = '';
/**
 * What each folder's requests came to. It spares the disk when a function requires on every call.
 * @type {Map<string, string>}
 */
const resolved = new Map();
/**
 * The modules whose exports cycles.js has changed.
 * @type {Map<Module, object>}
 */
const watched = new Map();

/**
 * @constructor
 * @param {string} [id]
 * @param {Parent} [parent]
 */
function Module(id = '', parent = undefined) {
  this.id = id;
  this.path = binding.dirname(id);
  define(this, 'exports', {}, true); // whatever setter Object.prototype may have
  /** @type {string | null} */
  this.filename = null;
  this.loaded = false;
  /** @type {Module[]} */
  this.children = [];
  define(this, 'parent', parent, false);
  parent?.children?.push(this);
}

/** @type {unknown} */
Module.prototype.exports = undefined;
/** @type {Parent} */
Module.prototype.parent = undefined;
/** @type {string[] | undefined} */
Module.prototype.paths = undefined;

/** @type {Record<string, Module | undefined>} */
Module._cache = Object.create(null);
/** @type {Record<string, Extension>} */
Module._extensions = Object.create(null);
Module.globalPaths = binding.modulePaths();
Module.wrapper = ['(function (exports, require, module, __filename, __dirname) { ', '\n});'];
Module.wrap = (/** @type {string} */ text) => Module.wrapper[0] + text + Module.wrapper[1];
const plainWrapping = Module.wrap('');

Module.isBuiltin = (/** @type {unknown} */ name) => typeof name === 'string' && binding.isBuiltin(name);

Module._nodeModulePaths = (/** @type {string} */ folder) => binding.moduleFolders(folder);

/** @type {(request: string, parent?: Parent) => string[] | null} */
Module._resolveLookupPaths = (request, parent) => {
  if (binding.isRelative(request)) return [parent?.filename ? binding.dirname(parent.filename) : '.'];
  return binding.isBuiltin(request) ? null : (parent?.paths ?? []).concat(Module.globalPaths);
};

/** @type {(request: string, paths?: string[] | null, isMain?: boolean) => string | false} */
Module._findPath = (request, paths) => binding.find(request, paths?.join('\0') ?? '', Object.keys(Module._extensions).join('\0')) || false;

/**
 * Returns where to look for request, if it were made in each of starts.
 * @type {(request: string, starts: unknown) => string[]}
 */
function foldersFrom(request, starts) {
  const folders = failures().checkPaths(starts);
  return binding.isRelative(request) ? folders : folders.flatMap((folder) => Module._nodeModulePaths(folder).concat(Module.globalPaths));
}

/** @type {(request: string, parent?: Parent, isMain?: boolean, options?: { paths?: unknown }) => string} */
Module._resolveFilename = (request, parent, isMain, options) => {
  if (binding.isBuiltin(request)) return request;
  const paths = options?.paths === undefined ? Module._resolveLookupPaths(request, parent) : foldersFrom(request, options.paths);
  // A file may stand in for a built-in module that is missing here.
  const found = (parent?.filename && binding.findInOwnPackage(request, parent.filename)) || Module._findPath(request.startsWith('node:') ? request.slice(5) : request, paths, isMain);
  if (!found) throw failures().notFound(request, parent);
  return found;
};

/** @type {(request: string, parent?: Parent, isMain?: boolean) => unknown} */
Module._load = (request, parent, isMain) => {
  if (request.startsWith('node:')) {
    if (binding.isBuiltin(request)) return binding.builtin(request);
    if (!Module._findPath(request.slice(5), Module._resolveLookupPaths(request, parent))) throw failures().unknownBuiltin(request);
  }
  const key = parent?.filename ? `${parent.path}\0${request}` : '';
  let filename = resolved.get(key);
  if (filename === undefined || Module._cache[filename] === undefined) {
    filename = Module._resolveFilename(request, parent, isMain);
    if (key !== '') resolved.set(key, filename);
  }
  const cached = Module._cache[filename];
  if (cached === undefined) return binding.isBuiltin(filename) ? binding.builtin(filename) : loadFile(filename, parent, isMain);
  if (parent?.children?.includes(cached) === false) parent.children.push(cached);
  if (cached.loaded === false) require('./cycles.js').watch(cached);
  return cached.exports;
};

/** @type {(filename: string, parent?: Parent, isMain?: boolean) => unknown} */
function loadFile(filename, parent, isMain) {
  const module = new Module(filename, parent);
  if (isMain) setMain(module).id = '.';
  Module._cache[filename] = module;
  let threw = true;
  try {
    module.load(filename);
    threw = false;
  } finally { // a catch would hide where the throw was
    if (threw) forget(module, filename);
    if (watched.has(module)) require('./cycles.js').release(module);
  }
  return module.exports;
}

/** @type {<Main extends Module | undefined>(module: Main) => Main} */
function setMain(module) {
  Object.assign(require('../process/index.js'), { mainModule: module });
  main = module;
  return module;
}

/** @type {(module: Module, filename: string) => void} */
function forget(module, filename) {
  delete Module._cache[filename];
  const index = module.parent?.children?.indexOf(module) ?? -1;
  if (index >= 0) module.parent?.children.splice(index, 1);
}

/** @param {string} filename */
Module.prototype.load = function load(filename) {
  this.filename ??= filename;
  this.paths ??= Module._nodeModulePaths(binding.dirname(filename));
  // The longest extension that has a handler counts.
  const name = binding.basename(filename);
  let dot = name.indexOf('.', 1);
  while (dot >= 0 && !Module._extensions[name.slice(dot)]) dot = name.indexOf('.', dot + 1);
  Module._extensions[dot < 0 ? '.js' : name.slice(dot)](this, filename);
  this.loaded = true;
};

/** @param {string} id */
Module.prototype.require = function (id) {
  if (typeof id !== 'string' || id === '') throw failures().invalidRequest('id', id);
  return Module._load(id, this, false);
};

/**
 * @param {string} text
 * @param {string} filename
 * @param {string} [format]
 * @returns {unknown}
 */
Module.prototype._compile = function _compile(text, filename, format) {
  const isEntry = filename === entry;
  if (isEntry) entry = '';
  const isWrapped = format !== 'module' && Module.wrap('') !== plainWrapping;
  const compiled = isWrapped
    ? binding.compile(filename, Module.wrap(text.startsWith('#!') ? `//${text}` : text), 'script')
    : binding.compile(filename, text, format === 'module' || format === 'commonjs' ? format : '');
  if (compiled[2] === '') {
    const body = compiled[1] && !isWrapped ? compiled[0](require('./support.js').supportFor(binding.fileURL(filename))) : compiled[0];
    return apply(body, this.exports, [this.exports, requireFor(() => this), this, filename, binding.dirname(filename)]);
  }
  if (!isEntry) return require('./esm.js').requireModule(this, filename, compiled);
  const isMain = main === this;
  if (isMain) setMain(undefined);
  forget(this, filename);
  return require('./esm.js').runEntry(filename, compiled, isMain);
};

/** @param {string} filename */
function readText(filename) {
  try {
    return binding.readText(filename);
  } catch (error) {
    throw require('../errors/index.js').describeCall(error, 'open', filename);
  }
}

/** @type {(text: string, name: string) => unknown} */
function parseJSON(text, name) {
  let reason;
  try {
    return JSON.parse(text);
  } catch (error) {
    reason = /** @type {Error} */ (error).message;
  }
  throw new SyntaxError(`${name}: ${reason}`);
}

Object.assign(Module._extensions, /** @satisfies {Record<string, Extension>} */ ({
  '.js'(holder, filename) { holder._compile(readText(filename), filename, binding.formatOf(filename) || undefined); },
  '.json'(holder, filename) { holder.exports = parseJSON(readText(filename), filename); },
  '.node'(_holder, filename) { throw failures().addon(filename); },
}));

/** @param {() => Module} owner */
function requireFor(owner) {
  const made = function require(/** @type {string} */ id) { return owner().require(id); };
  made.resolve = function resolve(/** @type {string} */ request, /** @type {{ paths?: unknown }} */ options) {
    if (typeof request !== 'string') throw failures().invalidRequest('request', request);
    return Module._resolveFilename(request, owner(), false, options);
  };
  define(made.resolve, 'paths', (/** @type {string} */ request) => {
    if (typeof request !== 'string') throw failures().invalidRequest('request', request);
    return Module._resolveLookupPaths(request, owner());
  }, true);
  define(made, 'main', main, true);
  made.extensions = Module._extensions;
  made.cache = Module._cache;
  return made;
}

/**
 * Returns a module that is never loaded, and serves only as a place to require from.
 * @param {string} filename
 */
function placeAt(filename) {
  const module = new Module(filename);
  module.filename = filename;
  module.paths = Module._nodeModulePaths(module.path);
  return module;
}

/** The require of scripts that are no modules. */
const globalRequire = requireFor(() => placeAt(binding.callerFile()));

/** @param {string} path absolute */
function runMain(path) {
  const isMain = !hasRun;
  entry = Module._resolveFilename(path, null, isMain);
  hasRun = true;
  try {
    Module._load(entry, null, isMain);
  } finally {
    entry = '';
  }
}

module.exports = { Module, globalRequire, runMain, requireFor, placeAt, readText, parseJSON, watched };

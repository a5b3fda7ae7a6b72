// What an import can lead to, and how each kind is loaded.
const binding = require('./binding');
const { Module, parseJSON, readText } = require('./commonjs.js');

const errors = () => require('../errors/index.js');

/**
 * An exported variable. One that is constant need be read only once.
 * @typedef {{ read: () => unknown, constant: boolean }} Variable
 */
/** @typedef {(support: unknown, imports: object) => Generator<unknown, void, unknown>} Body */

/** @type {import('./binding').Shape} */
const noShape = { requests: [], imports: [], exports: [], stars: [], constant: [], isAsync: false };

/** A node in the graph of modules. Unless it is an ES module, it learns its names only by running. */
class ModuleRecord {
  /** @type {'new' | 'linked' | 'evaluating' | 'waiting' | 'evaluated'} */
  status = 'new';
  shape = noShape;
  /** @type {ModuleRecord[]} one for each request */
  dependencies = [];
  /** @type {Map<string, Variable | import('./binding').Link> | null} */
  exported = null;
  /** @type {Body | null} of an ES module */
  body = null;
  /** @type {ReturnType<Body> | null} the body, paused ahead of its first statement */
  instance = null;
  /** @type {(() => unknown)[]} the imports that can be checked only once the dependencies have run */
  unchecked = [];
  /** @type {Variable | null} */
  namespace = null;
  isMain = false;

  // The rest is the state of evaluation.
  /** @type {{ error: unknown } | null} */
  failure = null;
  /** The lowest place on the stack that this module leads back to. */
  lowest = 0;
  /** Its turn among the modules that wait, or 0. */
  turn = 0;
  awaited = 0;
  /** @type {ModuleRecord[]} */
  waiters = [];
  /** @type {ModuleRecord} the module through which its cycle was entered */
  root = this;
  /** @type {PromiseWithResolvers<void> | null} */
  outcome = null;

  /**
   * @param {string} url
   * @param {() => Map<string, Variable>} [run] of all but an ES module
   */
  constructor(url, run = () => new Map()) {
    this.url = url;
    this.run = run;
  }

  /** Returns what the module itself exports, and runs it if only that can tell. */
  ownExports() {
    return (this.exported ??= this.run());
  }
}

/** @type {Map<string, ModuleRecord>} by URL */
const records = new Map();

/** @type {(value: unknown) => Variable} */
const constant = (value) => ({ read: () => value, constant: true });

/** @type {(() => void)[]} */
const refreshers = [];

/**
 * Returns the variables for the properties of exports. A getter runs only for one who imports it.
 * @type {(exports: unknown, isBuiltin: boolean) => Map<string, Variable>}
 */
function variablesOf(exports, isBuiltin) {
  const variables = new Map();
  if (Object(exports) === exports) {
    const object = /** @type {Record<string, unknown>} */ (exports);
    Object.getOwnPropertyNames(object).forEach((name) => {
      const property = Object.getOwnPropertyDescriptor(object, name);
      if (!property || (!property.enumerable && (isBuiltin || (typeof exports === 'function' && /^(length|name|prototype|arguments|caller)$/.test(name))))) return;
      let { value } = property;
      let isKnown = 'value' in property;
      const refresh = () => { value = object[name]; };
      const read = () => {
        if (!isKnown) refresh();
        isKnown = true;
        return value;
      };
      if (isBuiltin) refreshers.push(() => { if (isKnown) refresh(); });
      variables.set(name, { read, constant: isKnown && !isBuiltin });
    });
  }
  return variables.set('default', constant(exports));
}

/** @param {string} filename */
function runCommonJS(filename) {
  if (Module._cache[filename]?.loaded === false) {
    throw errors().codedError(Error, 'ERR_REQUIRE_CYCLE_MODULE', `Cannot import CommonJS Module ${filename} in a cycle.`);
  }
  const exports = Module._load(filename, undefined, false);
  return variablesOf(exports, false).set('module.exports', constant(exports));
}

/** @type {(url: string, compiled: import('./binding').Compiled) => ModuleRecord} */
function recordOfModule(url, compiled) {
  let record = records.get(url);
  if (record === undefined) {
    records.set(url, record = new ModuleRecord(url));
    record.body = /** @type {Body} */ (compiled[0]);
    record.shape = JSON.parse(compiled[2]);
  }
  return record;
}

/** @type {(url: string, value: unknown) => ModuleRecord} */
const recordOfJSON = (url, value) => new ModuleRecord(url, () => new Map().set('default', constant(value)));

/** @param {string} url */
function loadFile(url) {
  const filename = binding.filePath(url);
  const extension = /.(\.[^.]*)$/.exec(binding.basename(filename))?.[1] ?? '.js';
  if (extension === '.json') return recordOfJSON(url, /[?#]/.test(url) ? parseJSON(readText(filename), filename) : Module._load(filename, undefined, false));
  if (!/^\.[cm]?[jt]s$/.test(extension)) {
    throw errors().codedError(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', `Unknown file extension "${extension}" for ${filename}`);
  }
  const format = binding.formatOf(filename);
  const compiled = format === 'commonjs' ? null : binding.compile(filename, readText(filename), format);
  return compiled?.[2] ? recordOfModule(url, compiled) : new ModuleRecord(url, () => runCommonJS(filename));
}

/** @param {string} url */
function loadData(url) {
  const { 0: mediaType, 1: text } = binding.readDataURL(url);
  if (mediaType === 'application/json') return recordOfJSON(url, parseJSON(text, url));
  if (/^(text|application)\/javascript$/.test(mediaType)) return recordOfModule(url, binding.compile(url, text, 'module'));
  throw errors().codedError(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', `Unknown module format: ${mediaType} for URL ${url}`);
}

/** @param {string} url */
function load(url) {
  if (url.startsWith('file:')) return loadFile(url);
  if (url.startsWith('data:')) return loadData(url);
  if (!url.startsWith('node:')) {
    const message = `Only URLs with a scheme in: file, data, and node are supported by the default ESM loader. Received protocol '${url.split(':')[0]}:'`;
    throw errors().codedError(Error, 'ERR_UNSUPPORTED_ESM_URL_SCHEME', message);
  }
  if (!binding.isBuiltin(url)) throw require('./failures.js').unknownBuiltin(url);
  const record = new ModuleRecord(url, () => variablesOf(binding.builtin(url), true));
  record.ownExports();
  return record;
}

/** @type {(url: string, attributes: Record<string, unknown>) => void} */
function checkAttributes(url, attributes) {
  /** @type {(code: string, message: string) => Error} */
  const refusal = (code, message) => errors().codedError(TypeError, `ERR_IMPORT_ATTRIBUTE_${code}`, message);
  let isCalledJSON = false;
  Object.keys(attributes).forEach((key) => {
    isCalledJSON = key === 'type' && attributes[key] === 'json';
    if (!isCalledJSON) throw refusal('UNSUPPORTED', `Import attribute "${key}" with value "${attributes[key]}" is not supported`);
  });
  const isJSON = /^file:[^?#]*\.json($|[?#])|^data:application\/json[;,]/.test(url);
  if (isJSON && !isCalledJSON) throw refusal('MISSING', `Module "${url}" needs an import attribute of "type: json"`);
  if (!isJSON && isCalledJSON) throw refusal('TYPE_INCOMPATIBLE', `Module "${url}" is not of type "json"`);
}

/** @type {(request: import('./binding').Request, parentURL: string) => ModuleRecord} */
function recordFor(request, parentURL) {
  const url = binding.resolve(request.specifier, parentURL, true);
  checkAttributes(url, request.attributes);
  const record = records.get(url) ?? load(url);
  records.set(url, record);
  return record;
}

const refreshBuiltins = () => { refreshers.forEach((refresh) => refresh()); };

module.exports = { ModuleRecord, recordFor, recordOfModule, refreshBuiltins, constant };

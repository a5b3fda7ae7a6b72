// Joins each import of a graph of modules to the variable that it names.
const binding = require('./binding');
const { readText } = require('./commonjs.js');
const { constant, recordFor } = require('./records.js');

const { defineProperty } = Object;

/** @typedef {import('./records.js').ModuleRecord} ModuleRecord */
/** @typedef {import('./records.js').Variable} Variable */
/** @typedef {Variable | 'missing' | 'ambiguous' | 'unknown'} Finding */

/**
 * Follows an export to its variable. A CommonJS module that has not run makes it 'unknown', unless it may be run.
 * @type {(record: ModuleRecord, name: string, mayRun: boolean, seen?: Set<string>) => Finding}
 */
function find(record, name, mayRun, seen) {
  if (record.exported === null && !mayRun) return 'unknown';
  const own = record.ownExports().get(name);
  if (own !== undefined && 'read' in own) return own;
  const key = `${record.url}\0${name}`;
  const trail = seen ?? new Set();
  if (trail.has(key)) return 'missing';
  trail.add(key);
  if (own !== undefined) return follow(record, own, mayRun, trail);
  if (name === 'default') return 'missing';
  return record.shape.stars.reduce((/** @type {Finding} */ found, request) => {
    const next = find(record.dependencies[request], name, mayRun, trail);
    if (found === 'missing' || next === 'unknown') return next;
    return next === 'missing' || next === found || found === 'unknown' ? found : 'ambiguous';
  }, 'missing');
}

/** @type {(importer: ModuleRecord, link: import('./binding').Link, mayRun: boolean, seen?: Set<string>) => Finding} */
function follow(importer, link, mayRun, seen) {
  const record = importer.dependencies[link.request];
  if (link.name === '*') return namespaceVariable(record);
  const found = find(record, link.name, mayRun, seen);
  return found === 'missing' && mayExport(record, link.name) ? constant(undefined) : found;
}

/**
 * Node takes the names of a CommonJS module from its text, so one that is set only under some condition counts.
 * @type {(record: ModuleRecord, name: string) => boolean}
 */
function mayExport(record, name) {
  if (record.body !== null || !record.url.startsWith('file:')) return false;
  return readText(binding.filePath(record.url)).split(`exports.${name}`).slice(1).some((rest) => /^\s*=/.test(rest));
}

/** @type {(record: ModuleRecord, names: Set<string>, seen: Set<ModuleRecord>) => Set<string>} */
function collectNames(record, names, seen) {
  if (seen.has(record)) return names;
  seen.add(record);
  record.ownExports().forEach((_, name) => names.add(name));
  record.shape.stars.forEach((request) => collectNames(record.dependencies[request], names, seen));
  return names;
}

/**
 * Makes a namespace object. It is a plain one, since a proxy would slow each use.
 * @type {(record: ModuleRecord, marked?: boolean) => Record<string, unknown>}
 */
function makeNamespace(record, marked = false) {
  const namespace = Object.create(null);
  /** @type {string[]} */
  const names = marked ? ['__esModule'] : [];
  collectNames(record, new Set(), new Set()).forEach((name) => names.push(name));
  if (!marked) record.namespace = constant(namespace); // it may hold itself
  names.sort().forEach((name) => {
    const variable = marked && name === '__esModule' ? constant(true) : find(record, name, true);
    if (typeof variable === 'string') return;
    try {
      if (variable.constant) defineProperty(namespace, name, { value: variable.read(), enumerable: true });
    } catch { /* In a cycle, it may have no value yet. */ }
    if (!(name in namespace)) defineProperty(namespace, name, { get: variable.read, enumerable: true });
  });
  return Object.preventExtensions(defineProperty(namespace, Symbol.toStringTag, { value: 'Module' }));
}

/** @type {WeakMap<ModuleRecord, Variable>} */
const namespaceVariables = new WeakMap();

/**
 * The object is made at first use, when most of its values are known.
 * @param {ModuleRecord} record
 */
function namespaceVariable(record) {
  const variable = namespaceVariables.get(record) ?? { read: () => namespaceOf(record), constant: true };
  namespaceVariables.set(record, variable);
  return variable;
}

/** @param {ModuleRecord} record */
const namespaceOf = (record) => /** @type {Record<string, unknown>} */ (record.namespace?.read() ?? makeNamespace(record));

/** @type {(importer: ModuleRecord, link: import('./binding').Link, finding: string) => SyntaxError} */
function badImport(importer, link, finding) {
  const { specifier } = importer.shape.requests[link.request];
  const problem = finding === 'ambiguous' ? `contains conflicting star exports for name '${link.name}'` : `does not provide an export named '${link.name}'`;
  const error = new SyntaxError(`The requested module '${specifier}' ${problem}`);
  error.stack = `${error}\n    at ${importer.url.startsWith('file:') ? binding.filePath(importer.url) : importer.url}`;
  return error;
}

/** @type {(record: ModuleRecord, link: import('./binding').Link, imports: object) => void} */
function bind(record, link, imports) {
  /** @param {Finding} found */
  function settle(found) {
    if (typeof found === 'string') throw badImport(record, link, found);
    const remember = () => {
      const value = found.read();
      defineProperty(imports, link.local, { value, writable: false });
      return value;
    };
    defineProperty(imports, link.local, { get: found.constant ? remember : found.read, configurable: true });
    return found;
  }
  const found = follow(record, link, false);
  if (found !== 'unknown') {
    settle(found);
    return;
  }
  const check = () => settle(follow(record, link, true));
  record.unchecked.push(check);
  defineProperty(imports, link.local, { get: () => check().read(), configurable: true }); // for a hoisted function in a cycle
}

/**
 * Creates the variables and hoisted functions of an ES module, and returns the empty object for its imports.
 * @type {(record: ModuleRecord, body: import('./records.js').Body) => object}
 */
function instantiate(record, body) {
  const imports = Object.create(null);
  record.instance = body(require('./support.js').supportFor(record.url, record.isMain), imports);
  const getters = /** @type {(() => unknown)[]} */ (record.instance.next().value);
  const variables = getters.map((read, index) => ({ read, constant: record.shape.constant[index] }));
  const exported = new Map();
  record.shape.exports.forEach(({ name, getter, link }) => exported.set(name, link ?? variables[getter]));
  record.exported = exported;
  record.unchecked = [];
  return imports;
}

/**
 * Loads all that root needs, and links what is new. After a failure all of that is still new.
 * @param {ModuleRecord} root
 */
function link(root) {
  /** @type {Set<ModuleRecord>} */
  const fresh = new Set();
  if (root.status === 'new') fresh.add(root);
  fresh.forEach((record) => { // it also visits those that are added meanwhile
    record.dependencies = record.shape.requests.map((request) => recordFor(request, record.url));
    record.dependencies.forEach((each) => each.status === 'new' && fresh.add(each));
  });
  /** @type {Map<ModuleRecord, object>} */
  const unbound = new Map();
  fresh.forEach((record) => record.body && unbound.set(record, instantiate(record, record.body)));
  unbound.forEach((imports, record) => record.shape.imports.forEach((each) => bind(record, each, imports)));
  fresh.forEach((record) => { record.status = 'linked'; });
}

module.exports = { link, namespaceOf, makeNamespace };

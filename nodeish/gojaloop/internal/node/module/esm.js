// The three ways into a graph of ES modules: an entry point, require, and import().
const binding = require('./binding');
const { evaluate, evaluateNow } = require('./evaluate.js');
const { link, makeNamespace, namespaceOf } = require('./link.js');
const { recordFor, recordOfModule } = require('./records.js');

/** @typedef {import('./records.js').ModuleRecord} ModuleRecord */

/**
 * A graph that cannot be linked throws at once. As in Node, it runs in a promise job, so its
 * own promise jobs come before its ticks.
 * @type {(filename: string, compiled: import('./binding').Compiled, isMain: boolean) => void}
 */
function runEntry(filename, compiled, isMain) {
  const record = recordOfModule(binding.fileURL(filename), compiled);
  record.isMain ||= isMain;
  link(record);
  awaitAsEntry(record.url, () => evaluate(record));
}

/**
 * Starts work in a promise job. If it fails, that is an uncaught error, and if it never ends, the exit status is 13.
 * @type {(url: string, work: () => unknown) => Promise<void>}
 */
async function awaitAsEntry(url, work) {
  await undefined;
  binding.awaitEntry(url, true);
  try {
    await work();
  } catch (error) {
    require('../timers/binding').runMicrotask(() => { throw error; }); // no listener for rejections can claim it
  } finally {
    binding.awaitEntry(url, false);
  }
}

/** @type {(root: ModuleRecord, filename: string, from: string) => void} */
function checkRequirable(root, filename, from) {
  /** @type {(code: string, problem: string) => Error} */
  const refusal = (code, problem) => require('../errors/index.js').codedError(Error, code, `${problem}\n  From ${from}\n  Requiring ${filename}`);
  new Set().add(root).forEach((/** @type {ModuleRecord} */ record, _, graph) => {
    if (record.shape.isAsync) throw refusal('ERR_REQUIRE_ASYNC_MODULE', 'require() cannot be used on an ESM graph with top-level await. Use import() instead.');
    if (record.status === 'evaluating') throw refusal('ERR_REQUIRE_CYCLE_MODULE', `Cannot require() ES Module ${filename} in a cycle.`);
    record.dependencies.forEach((each) => graph.add(each));
  });
}

/** @type {(holder: NonNullable<import('./commonjs.js').Parent>, filename: string, compiled: import('./binding').Compiled) => void} */
function requireModule(holder, filename, compiled) {
  const record = recordOfModule(binding.fileURL(filename), compiled);
  link(record);
  checkRequirable(record, filename, holder.parent?.filename ?? 'an import');
  evaluateNow(record);
  const namespace = namespaceOf(record);
  // Transpiled code takes the default export only from what is marked __esModule.
  if ('module.exports' in namespace) holder.exports = namespace['module.exports'];
  else holder.exports = 'default' in namespace && !('__esModule' in namespace) ? makeNamespace(record, true) : namespace;
}

/** @param {unknown} options */
function attributesIn(options) {
  if (options === undefined) return {};
  if (Object(options) !== options) throw new TypeError('The second argument of import() must be an object');
  const { with: given = {} } = /** @type {{ with?: Record<string, unknown> }} */ (options);
  if (Object(given) !== given) throw new TypeError("The 'with' option must be an object");
  if (Object.values(given).some((value) => typeof value !== 'string')) throw new TypeError('Import attribute values must be strings');
  return { ...given };
}

/** @type {(specifier: unknown, options: unknown, parentURL: string) => Promise<unknown>} */
async function importModule(specifier, options, parentURL) {
  const request = { specifier: `${specifier}`, attributes: attributesIn(options) };
  await undefined; // the module that asks may be in the graph, and must finish first
  const record = recordFor(request, parentURL);
  link(record);
  await evaluate(record);
  return namespaceOf(record);
}

module.exports = { runEntry, awaitAsEntry, requireModule, importModule };

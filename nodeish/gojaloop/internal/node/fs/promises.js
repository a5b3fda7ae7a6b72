// Module fs/promises.

const { operations: { open, truncate } } = require('./descriptors.js');
const { FileHandle, wholeFile } = require('./handle.js');
const { iterate } = require('./iterate.js');
const paths = require('./paths.js');
const { errors, runPromised, promiseForm } = require('./steps.js');

/** @type {Record<string, import('./steps.js').Operation>} */
const operations = {
  ...paths.operations,
  realpath: paths.nativeRealpath,
  truncate,
  * open(path, flags, mode) { return new FileHandle(yield* open(path, flags, mode)); },
  opendir: (path, options) => require('./dir.js').opendir(path, options),
  cp: (src, dest, options) => require('./cp.js').cp(src, dest, options),
  lchmod() { throw errors().codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'The lchmod() method is not implemented'); },
  * mkdtempDisposable(prefix, options) {
    const { path, removal } = yield* require('./dir.js').makeDisposable(prefix, options);
    const remove = () => runPromised(removal);
    return { __proto__: null, path, remove, [Symbol.asyncDispose]: remove };
  },
};

module.exports = {
  ...Object.fromEntries(Object.keys(operations).map((name) => [name, promiseForm(name, operations[name])])),
  /** @type {(file: unknown, options?: unknown) => Promise<unknown>} */
  readFile: (file, options) => (file instanceof FileHandle ? file.readFile(options) : runPromised(() => wholeFile.readFile(file, options))),
  /** @type {(file: unknown, data: unknown, options?: unknown) => Promise<void>} */
  writeFile: (file, data, options) => (file instanceof FileHandle ? file.writeFile(data, options) : runPromised(() => wholeFile.writeFile(file, data, options))),
  /** @type {(file: unknown, data: unknown, options?: unknown) => Promise<void>} */
  appendFile: (file, data, options) => (file instanceof FileHandle ? file.appendFile(data, options) : runPromised(() => wholeFile.appendFile(file, data, options))),
  /** @type {(pattern: unknown, options?: unknown) => AsyncIterableIterator<unknown>} */
  glob(pattern, options) {
    /** @type {unknown[] | undefined} */
    let matches;
    return iterate(async () => {
      matches ??= (await runPromised(() => require('./glob.js').glob(pattern, options))).reverse();
      return matches.pop() ?? null;
    });
  },
  /** @type {(path: unknown, options?: unknown) => AsyncIterableIterator<unknown>} */
  watch: (path, options) => require('./watch.js').changesOf(path, options),
  constants: require('./constants.js'),
};

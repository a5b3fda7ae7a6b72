// The module path, for the system that the process runs on.
const binding = require('../old/binding').all();
const { checkType } = require('../errors/old.js');

const isWindows = binding.os === 'windows';
const sep = isWindows ? '\\' : '/';
const isSeparator = (character) => character === '/' || character === sep;

function checked(path) {
  checkType(path, 'path', 'string');
  return path;
}

function rootOf(path) {
  const { length } = binding.volumeName(checked(path));
  return path.slice(0, isSeparator(path[length]) ? length + 1 : length);
}

function parse(path) {
  const root = rootOf(path);
  let end = path.length;
  while (end > root.length && isSeparator(path[end - 1])) end--;
  let start = end;
  while (start > root.length && !isSeparator(path[start - 1])) start--;
  const base = path.slice(start, end);
  const dot = base.lastIndexOf('.');
  const ext = dot > 0 && base !== '..' ? base.slice(dot) : '';
  return { root, dir: path.slice(0, Math.max(start - 1, root.length)), base, ext, name: base.slice(0, base.length - ext.length) };
}

function normalize(path) {
  const clean = binding.cleanPath(checked(path));
  return isSeparator(path.at(-1)) && !clean.endsWith(sep) ? clean + sep : clean;
}

const isAbsolute = (path) => isSeparator(rootOf(path).at(-1));
const join = (...paths) => normalize(paths.filter(checked).join(sep));

function resolve(...paths) {
  return binding.absolutePath(join(...paths.slice(Math.max(paths.findLastIndex(isAbsolute), 0))));
}

function relative(from, to) {
  [from, to] = [resolve(from), resolve(to)];
  if (rootOf(from).toLowerCase() !== rootOf(to).toLowerCase()) return to;
  const path = binding.relativePath(from, to);
  return path === '.' ? '' : path;
}

function basename(path, suffix = '') {
  const { base } = parse(path);
  return base.endsWith(suffix) && (base !== suffix || path === suffix) ? base.slice(0, base.length - suffix.length) : base;
}

module.exports = {
  sep,
  delimiter: isWindows ? ';' : ':',
  parse,
  normalize,
  isAbsolute,
  join,
  resolve,
  relative,
  basename,
  dirname: (path) => parse(path).dir || '.',
  extname: (path) => parse(path).ext,
};

// console.table.
const { kindOf, remaining } = require('../util/binding');
const { inspect } = require('../util/inspect.js');
const { stringWidth } = require('../util/text.js');

/** @param {string[][]} rows the headings first */
function grid(rows) {
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, stringWidth(row[column])), 0));
  /** @param {string} corners */
  const rule = (corners) => corners[0] + widths.map((width) => '─'.repeat(width + 2)).join(corners[1]) + corners[2];
  const [head, ...body] = rows.map((row) => `│ ${row.map((cell, column) => cell + ' '.repeat(widths[column] - stringWidth(cell))).join(' │ ')} │`);
  return [rule('┌┬┐'), head, rule('├┼┤'), ...body, rule('└┴┘')].join('\n');
}

/** @type {(data: object, columns: string[] | undefined, options: Partial<import('../util/inspect.js').Options>) => string} */
function tableOf(data, columns, options) {
  /** @param {unknown} value */
  function show(value) {
    const isWide = typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value) && Object.keys(value).length > 2;
    return inspect(value, { depth: isWide ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, ...options });
  }
  const kind = kindOf(data);
  if (kind === 'Map' || kind === 'Set' || kind === 'MapIterator' || kind === 'SetIterator') {
    const [items, areEntries] = remaining(Reflect.get(data, Symbol.iterator).call(data));
    const hasKeys = areEntries && kind.startsWith('Map');
    const rows = (areEntries && !hasKeys ? items.flat() : items).map((item, i) => [i, ...(hasKeys ? /** @type {unknown[]} */ (item) : [item])].map(show));
    return grid([['(iteration index)', ...(hasKeys ? ['Key'] : []), 'Values'], ...rows]);
  }

  const records = Object.entries(data);
  /** @param {unknown} value */
  const hasFields = (value) => Object(value) === value;
  // As the keys of an object, numbers come first.
  const names = Object.keys(Object.fromEntries((columns ?? records.flatMap(([, value]) => (hasFields(value) ? Object.keys(value) : []))).map((name) => [name, 0])));
  const hasValues = columns === undefined && records.some(([, value]) => !hasFields(value));
  return grid([
    ['(index)', ...names, ...(hasValues ? ['Values'] : [])],
    ...records.map(([index, value]) => [
      index,
      ...names.map((name) => (hasFields(value) && Object.hasOwn(value, name) ? show(value[name]) : '')),
      ...(hasValues ? [hasFields(value) ? '' : show(value)] : []),
    ]),
  ]);
}

module.exports = { tableOf };

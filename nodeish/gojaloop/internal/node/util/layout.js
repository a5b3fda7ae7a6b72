// Decides where inspect breaks its lines.
const { stringWidth, stripVTControlCharacters } = require('./text.js');

/** @typedef {import('./printer.js').Printer} Printer */

/**
 * Whether entries fit on one line after some characters that are taken.
 * @param {Printer} printer
 * @param {string[]} entries
 * @param {number} taken
 */
function fit({ options }, entries, taken) {
  let room = options.breakLength - taken - entries.length;
  for (let i = 0; i < entries.length && room >= 0; i++) room -= (options.colors ? stripVTControlCharacters(entries[i]) : entries[i]).length;
  return room >= 0;
}

/**
 * Sets short entries of a list in rows, so that the block is about as wide as it is high.
 * @param {Printer} printer
 * @param {string[]} entries
 * @param {boolean} alignsRight
 * @returns {string[]} the rows, or entries itself
 */
function inRows({ options, indent }, entries, alignsRight) {
  const gap = 2;
  const cellHeight = 2.5; // in widths of a character
  const cells = entries.length > options.maxArrayLength ? entries.slice(0, -1) : entries;
  const widths = cells.map((cell) => stringWidth(cell, Boolean(options.colors)));
  const widest = widths.reduce((most, width) => Math.max(most, width), 0);
  const total = widths.reduce((sum, width) => sum + width + gap, 0);
  const pitch = widest + gap;
  const isLopsided = widest > 6 && total <= 5 * pitch;
  if (isLopsided || 3 * pitch + indent >= options.breakLength) return entries;

  const typical = Math.max(pitch - 3 - Math.sqrt(pitch - total / entries.length), 1);
  const square = Math.round(Math.sqrt(cellHeight * typical * cells.length) / typical);
  const count = Math.min(square, Math.floor((options.breakLength - indent) / pitch), 4 * Number(options.compact), 15);
  if (count < 2) return entries;

  const columns = Array(count).fill(0);
  widths.forEach((width, i) => { columns[i % count] = Math.max(columns[i % count], width); });
  const rows = [];
  let row = '';
  for (let i = 0; i < cells.length; i++) {
    const padding = ' '.repeat(columns[i % count] - widths[i]);
    if (i % count === count - 1 || i === cells.length - 1) {
      rows.push(row + (alignsRight ? padding : '') + cells[i]);
      row = '';
    } else {
      row += alignsRight ? `${padding}${cells[i]}, ` : `${cells[i]}, ${padding}`;
    }
  }
  return rows.concat(entries.slice(cells.length));
}

/**
 * The layout of `compact: true`, which keeps brackets on the lines of their entries.
 * @type {(printer: Printer, shape: import('./shapes.js').Shape, entries: string[]) => string}
 */
function hugging(printer, { head = '', open, close }, entries) {
  const start = head === '' ? open : `${open} ${head}`;
  if (!head.includes('\n') && fit(printer, entries, 0)) return `${start} ${entries.join(', ')} ${close}`;
  const newline = `\n${' '.repeat(printer.indent + 2)}`;
  return `${start}${start.length === 1 ? ' ' : newline}${entries.join(`,${newline}`)} ${close}`;
}

/**
 * Puts an object's entries between its brackets.
 * @param {Printer} printer
 * @param {import('./shapes.js').Shape} shape
 * @param {string[]} entries
 * @param {number} height how many levels lie below the object, on the way to its last entry
 */
function enclose(printer, shape, entries, height) {
  const { compact } = printer.options;
  if (compact === true) return hugging(printer, shape, entries);
  const { head = '', open, close, list } = shape;
  const start = head === '' ? open : `${head} ${open}`;
  let lines = entries;
  if (typeof compact === 'number' && compact >= 1) {
    if (list && entries.length > 6) {
      lines = inRows(printer, entries, entries.every((_, i) => typeof list[i] === 'number' || typeof list[i] === 'bigint'));
    }
    const taken = printer.indent + head.length + open.length + entries.length + 10;
    if (lines === entries && height < compact && fit(printer, entries, taken)) {
      const line = `${start} ${entries.join(', ')} ${close}`;
      if (!line.includes('\n')) return line;
    }
  }
  const newline = `\n${' '.repeat(printer.indent)}`;
  const separator = `,${newline}  `;
  // goja copies nothing for a +, where a template or join would copy the text again at every level.
  return lines.reduce((text, line, i) => text + (i === 0 ? '' : separator) + line, `${start}${newline}  `) + newline + close;
}

module.exports = { enclose };

// Where an Interface's prompt and line fall on the screen, and how they are drawn.
const { stringWidth, stripVTControlCharacters } = require('../util/text.js');
const { clearScreenDown, cursorTo, moveCursor } = require('./cursor.js');

/** @typedef {import('./types.js').Interface} Interface */

/**
 * Returns where the cursor is after the prompt and text have been written.
 * @param {Interface} reader
 * @param {string} text
 */
function positionAfter({ _prompt: prompt, columns, tabSize }, text) {
  let rows = 0;
  let offset = 0;
  const plain = stripVTControlCharacters(prompt + text);
  if (!/[^ -~]/.test(plain)) offset = plain.length;
  else {
    for (const character of plain) {
      if (character === '\n') {
        rows += Math.ceil(offset / columns) || 1;
        offset = 0;
      } else if (character === '\t') {
        offset += tabSize - (offset % tabSize);
      } else {
        const width = stringWidth(character);
        offset += width === 2 && (offset + 1) % columns === 0 ? 3 : width; // a wide character is not split between rows
      }
    }
  }
  return { cols: offset % columns, rows: rows + Math.floor(offset / columns) };
}

/** @param {Interface} reader */
function redraw(reader) {
  const { output, line } = reader;
  const end = positionAfter(reader, line);
  const cursor = reader.getCursorPos();
  moveCursor(output, 0, -reader.prevRows);
  cursorTo(output, 0);
  clearScreenDown(output);
  reader._writeToOutput(reader._prompt + line);
  if (end.cols === 0) reader._writeToOutput(' '); // a terminal starts the next row only once something is in it
  cursorTo(output, cursor.cols);
  moveCursor(output, 0, cursor.rows - end.rows);
  reader.prevRows = cursor.rows;
}

/**
 * Lays candidates out in columns. An empty one separates groups.
 * @param {string[]} candidates
 * @param {number} columns
 */
function tabulate(candidates, columns) {
  const width = candidates.reduce((most, candidate) => Math.max(most, stringWidth(candidate)), 0) + 2;
  const perRow = Number.isFinite(columns) ? Math.max(1, Math.floor(columns / width)) : 1;
  /** @type {string[][]} */
  const rows = [[]];
  for (const candidate of candidates) {
    if (candidate === '') rows.push([], []);
    else if (rows[rows.length - 1].length < perRow) rows[rows.length - 1].push(candidate);
    else rows.push([candidate]);
  }
  const lines = rows.map((row) => row.map((cell, i) => (i < row.length - 1 ? cell + ' '.repeat(width - stringWidth(cell)) : cell)).join(''));
  return `\r\n${lines.join('\r\n')}\r\n\r\n`;
}

module.exports = { positionAfter, redraw, tabulate };

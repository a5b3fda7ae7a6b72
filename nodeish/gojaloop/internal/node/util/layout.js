// Arranges the printed entries of an object on lines, as Node's inspect does.

const wide = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60]/g;
const widthOf = (text) => text.length + (text.match(wide)?.length ?? 0);

// Puts the short items of a long list into aligned columns. A last entry that
// only says how many were left out keeps a line of its own.
function inColumns(entries, { indent, breakLength, alignRight, truncated }) {
  const items = truncated ? entries.slice(0, -1) : entries;
  const widths = items.map(widthOf);
  const total = widths.reduce((sum, width) => sum + width + 2, 0);
  const cell = widths.reduce((most, width) => Math.max(most, width), 0) + 2;
  if (cell * 3 + indent >= breakLength || (total / cell <= 5 && cell > 8)) return entries;

  // Aim at a square, given that a character is 2.5 times as high as it is wide.
  const usualCell = Math.max(cell - 3 - Math.sqrt(cell - total / entries.length), 1);
  const square = Math.round(Math.sqrt(2.5 * usualCell * items.length) / usualCell);
  const columns = Math.min(square, Math.floor((breakLength - indent) / cell), 12);
  if (columns <= 1) return entries;

  const columnWidths = Array(columns).fill(0);
  widths.forEach((width, i) => { columnWidths[i % columns] = Math.max(columnWidths[i % columns], width); });
  const rows = [];
  for (let start = 0; start < items.length; start += columns) {
    rows.push(items.slice(start, start + columns).map((item, column, row) => {
      const padding = ' '.repeat(columnWidths[column] - widths[start + column]);
      if (column === row.length - 1) return alignRight ? padding + item : item;
      return alignRight ? `${padding}${item}, ` : `${item}, ${padding}`;
    }).join(''));
  }
  return truncated ? [...rows, entries.at(-1)] : rows;
}

// Joins entries between open and close: on one line if allowed and short enough.
function enclose(open, entries, close, { indent, breakLength, mayShareLine, slack }) {
  const length = entries.reduce((sum, entry) => sum + entry.length + 2, open.length + indent + 10 - slack);
  if (mayShareLine && length <= breakLength && !open.includes('\n') && !entries.some((entry) => entry.includes('\n'))) {
    return `${open} ${entries.join(', ')} ${close}`;
  }
  const newline = `\n${' '.repeat(indent)}`;
  return `${open}${newline}  ${entries.join(`,${newline}  `)}${newline}${close}`;
}

// Draws rows of texts as a table, of which the first is the heading.
function inGrid(rows) {
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, widthOf(row[column])), 0));
  const rule = ([left, middle, right]) => left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const [heading, ...body] = rows.map((row) => `│ ${row.map((text, i) => text + ' '.repeat(widths[i] - widthOf(text))).join(' │ ')} │`);
  return [rule('┌┬┐'), heading, rule('├┼┤'), ...body, rule('└┴┘')].join('\n');
}

module.exports = { inColumns, enclose, inGrid };

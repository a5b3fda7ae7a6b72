// Quotes the call of a failed assert.ok from its file.
const { callerLine } = require('../language/binding');

/**
 * Returns the index after the bracket that closes the first one from start on, or the line's length.
 * @param {string} line
 * @param {number} start
 */
function endOfCall(line, start) {
  const tokens = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`|[()]/g;
  tokens.lastIndex = start;
  let depth = 0;
  for (let token = tokens.exec(line); token !== null; token = tokens.exec(line)) {
    if (token[0] === '(') depth++;
    if (token[0] === ')' && --depth === 0) return tokens.lastIndex;
  }
  return line.length;
}

/**
 * Returns undefined if the source is not known.
 * @param {Function} assertion
 */
function describeCallOf(assertion) {
  const [line, column] = callerLine(assertion) ?? ['', 0];
  // The column is that of the call's bracket, or of its first argument in a file that esbuild has rewritten.
  const [match, callee] = /([\w$][\w$.[\]'"]*)\([(\s]*.?$/.exec(line.slice(Math.max(column - 200, 0), column)) ?? [''];
  if (callee === undefined) return undefined;
  const bracket = column - match.length + callee.length;
  return `The expression evaluated to a falsy value:\n\n  ${callee}${line.slice(bracket, endOfCall(line, bracket)).trimEnd()}\n`;
}

module.exports = { describeCallOf };

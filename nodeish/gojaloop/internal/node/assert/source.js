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
  /** @param {number} end */
  function callBefore(end) {
    const found = /([\w$][\w$.[\]'"]*)\([(\s]*.?$/.exec(line.slice(Math.max(end - 200, 0), end));
    return found && { callee: found[1], bracket: end - found[0].length + found[1].length };
  }
  // The column is that of the call's bracket. In a file that esbuild has rewritten, it is that of the token after or before it.
  const call = callBefore(column) ?? callBefore(line.indexOf('(', column) + 1);
  if (call === null) return undefined;
  const { callee, bracket } = call;
  return `The expression evaluated to a falsy value:\n\n  ${callee}${line.slice(bracket, endOfCall(line, bracket)).trimEnd()}\n`;
}

module.exports = { describeCallOf };

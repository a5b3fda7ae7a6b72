// The form that Node gives the errors of calls without a path.

/**
 * Returns an error such as "write EPIPE" for a system's error from a binding, and any other as it is.
 * @param {Error & { errno?: number, code?: string }} error
 * @param {string} syscall
 */
function failureOf(error, syscall) {
  const { errno, code } = error;
  return errno === undefined ? error : Object.assign(new Error(`${syscall} ${code}`), { errno, code, syscall });
}

module.exports = { failureOf };

/**
 * Such as "1.5ms", "2.000s" or "1:02.000 (m:ss.mmm)".
 * @param {number} milliseconds
 */
function durationText(milliseconds) {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  const seconds = ((milliseconds % 60_000) / 1000).toFixed(3);
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes === 0) return `${seconds}s`;
  if (minutes < 60) return `${minutes}:${seconds.padStart(6, '0')} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, '0')}:${seconds.padStart(6, '0')} (h:mm:ss.mmm)`;
}

module.exports = { durationText };

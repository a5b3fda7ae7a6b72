// The entries that are kept, and the way to those who observe new ones.

/** @typedef {import('./entries.js').PerformanceEntry} Entry */

/** @type {Record<string, Entry[] | undefined>} */
const buffers = { mark: [], measure: [], resource: [] };
/** @type {Set<(entry: Entry) => void>} */
const listeners = new Set();

/** @param {Entry} entry */
function notify(entry) {
  if (listeners.size > 0) for (const listener of listeners) listener(entry);
}

/** @param {Entry} entry */
function publish(entry) {
  buffers[entry.entryType]?.push(entry);
  notify(entry);
}

/**
 * @param {'mark' | 'measure' | 'resource'} type
 * @param {string} [name]
 */
function clear(type, name) {
  buffers[type] = name === undefined ? [] : buffers[type]?.filter((entry) => entry.name !== name);
}

const kept = () => Object.values(buffers).flatMap((entries) => entries ?? []);

/**
 * Returns the matching entries in the order in which they began.
 * @param {Entry[]} entries
 * @param {string} [name]
 * @param {unknown} [type]
 */
function select(entries, name, type) {
  return entries
    .filter((entry) => (name === undefined || entry.name === name) && (type === undefined || entry.entryType === `${type}`))
    .sort((a, b) => a.startTime - b.startTime);
}

module.exports = { buffers, clear, kept, listeners, notify, publish, select };

// The module v8, which has little but the format for values, since the engine is another.
const { invalidType, lack } = require('../errors/index.js');

const startupSnapshot = lack({ isBuildingSnapshot: () => false }, 'v8.startupSnapshot', ['addDeserializeCallback', 'addSerializeCallback', 'setDeserializeMainFunction']);

/** @param {unknown} value */
const serialize = (value) => require('./serialize.js').serialize(value, false);

/** @param {unknown} buffer */
function deserialize(buffer) {
  if (!ArrayBuffer.isView(buffer)) throw invalidType('buffer', ['Buffer', 'TypedArray', 'DataView'], buffer);
  return require('./deserialize.js').deserialize(buffer, false);
}

module.exports = lack({ serialize, deserialize, startupSnapshot }, 'v8', [
  'DefaultDeserializer', 'DefaultSerializer', 'Deserializer', 'GCProfiler', 'Serializer', 'cachedDataVersionTag', 'getHeapCodeStatistics',
  'getHeapSnapshot', 'getHeapSpaceStatistics', 'getHeapStatistics', 'queryObjects', 'setFlagsFromString', 'getCppHeapStatistics',
  'isStringOneByteRepresentation', 'setHeapSnapshotNearHeapLimit', 'startCpuProfile', 'stopCoverage', 'takeCoverage', 'writeHeapSnapshot',
]);

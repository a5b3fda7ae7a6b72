// The module v8, which loads and does nothing more, since the engine is another.
const { lackOther } = require('../absent/index.js');

const startupSnapshot = lackOther({ isBuildingSnapshot: () => false }, 'v8.startupSnapshot', 'addDeserializeCallback addSerializeCallback setDeserializeMainFunction');

module.exports = lackOther({ startupSnapshot }, 'v8', 'DefaultDeserializer DefaultSerializer Deserializer GCProfiler Serializer cachedDataVersionTag ' +
  'deserialize getHeapCodeStatistics getHeapSnapshot getHeapSpaceStatistics getHeapStatistics queryObjects serialize setFlagsFromString ' +
  'getCppHeapStatistics isStringOneByteRepresentation setHeapSnapshotNearHeapLimit startCpuProfile stopCoverage takeCoverage writeHeapSnapshot');

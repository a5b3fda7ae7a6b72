// The module perf_hooks, whose classes are globals too. Most of its users want only performance.now.
const { lazily } = require('../bootstrap/lazily.js');
const { Performance, eventLoopUtilization, performance, timerify } = require('./performance.js');

const entries = () => require('./entries.js');
const observers = () => require('./observers.js');
const histograms = () => require('./histogram.js');

module.exports = lazily({ Performance, performance, eventLoopUtilization, timerify }, {
  PerformanceEntry: () => entries().PerformanceEntry,
  PerformanceMark: () => entries().PerformanceMark,
  PerformanceMeasure: () => entries().PerformanceMeasure,
  PerformanceResourceTiming: () => require('./resources.js').PerformanceResourceTiming,
  PerformanceObserver: () => observers().PerformanceObserver,
  PerformanceObserverEntryList: () => observers().PerformanceObserverEntryList,
  createHistogram: () => histograms().createHistogram,
  monitorEventLoopDelay: () => histograms().monitorEventLoopDelay,
  constants: () => ({
    NODE_PERFORMANCE_GC_MAJOR: 4, NODE_PERFORMANCE_GC_MINOR: 1, NODE_PERFORMANCE_GC_INCREMENTAL: 8, NODE_PERFORMANCE_GC_WEAKCB: 16,
  }),
});

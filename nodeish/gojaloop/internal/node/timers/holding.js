// How many timers and immediates keep the loop alive. Unlike the runtime's own count, it includes a timer in its callback.
module.exports = { holding: { Timeout: 0, Immediate: 0 } };

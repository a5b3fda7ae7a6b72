// The console publishes its calls, but need not load diagnostics_channel for that: nobody can
// have subscribed before that module has loaded and left its function here.

/** @type {{ channel?: (name: string) => { hasSubscribers: boolean, publish(message: unknown): void } }} */
const channels = {};

module.exports = channels;

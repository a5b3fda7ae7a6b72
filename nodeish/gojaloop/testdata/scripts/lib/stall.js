// Blocks the loop, so that timers are overdue and their order is fixed.
module.exports = (ms) => { for (const end = Date.now() + ms; Date.now() < end;); };

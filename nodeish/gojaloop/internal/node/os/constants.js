// os.constants.
const binding = require('./binding');

/** @type {<Members extends object>(members: Members) => Members} */
const bare = (members) => Object.setPrototypeOf(members, null);

const constants = bare({
  UV_UDP_REUSEADDR: 4,
  dlopen: bare({}),
  errno: binding.errorNumbers(),
  signals: Object.freeze(binding.signalNumbers()),
  priority: bare({ PRIORITY_LOW: 19, PRIORITY_BELOW_NORMAL: 10, PRIORITY_NORMAL: 0, PRIORITY_ABOVE_NORMAL: -7, PRIORITY_HIGH: -14, PRIORITY_HIGHEST: -20 }),
});

module.exports = constants;

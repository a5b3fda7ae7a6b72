// The user and groups of the process. Changing them would change the host's.
const { lack } = require('../errors/index.js');
const binding = require('./binding');

/** @type {(name: string) => () => never} */
const lacking = (name) => Reflect.get(lack({}, 'process', [name]), name);

module.exports = {
  getuid: () => binding.accountIds()[0],
  geteuid: () => binding.accountIds()[1],
  getgid: () => binding.accountIds()[2],
  getegid: () => binding.accountIds()[3],
  getgroups: () => [...new Set([...binding.groups(), binding.accountIds()[3]])],
  setuid: lacking('setuid'), seteuid: lacking('seteuid'), setgid: lacking('setgid'), setegid: lacking('setegid'),
  setgroups: lacking('setgroups'), initgroups: lacking('initgroups'),
};

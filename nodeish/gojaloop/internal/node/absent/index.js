// Members that say what is missing: first the permission, and then the work itself.
const { notImplemented } = require('../errors/index.js');
const binding = require('./binding');

/**
 * @param {() => void} requirePermission
 * @returns {<Target extends object>(target: Target, owner: string, names: string) => Target} names are parted by spaces
 */
const lacking = (requirePermission) => (target, owner, names) => {
  for (const name of names.split(' ')) {
    const member = function () {
      requirePermission();
      throw notImplemented(`${owner}.${name}`);
    };
    Object.assign(target, { [name]: Object.defineProperty(member, 'name', { value: name }) });
  }
  return target;
};

module.exports = {
  lackNetwork: lacking(binding.requireNetwork),
  lackOther: lacking(() => {}),
  ipVersion: binding.ipVersion,
};

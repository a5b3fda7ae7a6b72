// The time zones of Intl.DateTimeFormat.
const binding = require('./binding');
const { lacking } = require('./options.js');

/** @typedef {{ name: string, at: (time: number) => [secondsEast: number, abbreviation: string] }} Zone */

/** @type {(number: number) => string} */
const twoDigits = (number) => `${number % 100}`.padStart(2, '0');

/** @type {(seconds: number, isLong: boolean) => string} */
function offsetText(seconds, isLong) {
  const [hours, minutes] = [Math.floor(Math.abs(seconds) / 3600), Math.floor(Math.abs(seconds) / 60) % 60];
  return `${seconds < 0 ? '-' : '+'}${isLong ? twoDigits(hours) : hours}${isLong || minutes ? `:${twoDigits(minutes)}` : ''}`;
}

/** @type {(name: string) => Zone | undefined} */
function findZone(name) {
  if (/^(Etc\/)?(UTC|GMT)$/i.test(name)) return { name: 'UTC', at: () => [0, 'UTC'] };
  const [, sign, hours, minutes = 0] = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(name) ?? [];
  if (sign) {
    const seconds = Number(sign + 60) * (Number(hours) * 60 + Number(minutes));
    return { name: offsetText(seconds, true), at: () => [seconds, ''] };
  }
  const zone = binding.findZone(name);
  return zone && { name, at: (time) => binding.zoneAt(zone, time) };
}

/** @type {(name: unknown) => Zone} */
function zoneOf(name) {
  if (name === undefined) {
    /** @type {Zone['at']} */
    const at = (time) => [0 - new Date(time).getTimezoneOffset() * 60, ''];
    const [now] = at(Date.now());
    return findZone(binding.localZoneName()) ?? { name: now === 0 ? 'UTC' : offsetText(now, true), at };
  }
  const zone = findZone(`${name}`);
  if (!zone) throw new RangeError(`Invalid time zone specified: ${name}`);
  return zone;
}

/** @type {(zone: Zone, time: number, style: string) => string} */
function zoneText(zone, time, style) {
  const [seconds, abbreviation] = zone.at(time);
  if (style.endsWith('Offset')) return `GMT${offsetText(seconds, style === 'longOffset')}`;
  if (zone.name === 'UTC') return style === 'long' ? 'Coordinated Universal Time' : 'UTC';
  if (style === 'long') throw lacking(`The long name of the time zone ${zone.name}`);
  // American English abbreviates only North America's zones.
  if (seconds < 0 && /^([ACEHMP]|AK)[SD]T$/.test(abbreviation)) return abbreviation;
  return seconds === 0 ? 'GMT' : `GMT${offsetText(seconds, false)}`;
}

module.exports = { zoneOf, zoneText, twoDigits };

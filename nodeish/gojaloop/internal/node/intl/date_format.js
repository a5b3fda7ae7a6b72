// Intl.DateTimeFormat in American English, to which other locales fall back as the standard says.
const { getCanonicalLocales, lacking, choice, count, insistOn } = require('./options.js');
const { zoneOf, zoneText, twoDigits } = require('./zones.js');

/** @typedef {import('./options.js').Options} Options */
/** @typedef {Record<string, string | undefined>} Fields the style of each field that is shown */

const months = 'January February March April May June July August September October November December'.split(' ');
const weekdays = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const [words, digits] = [['long', 'short', 'narrow'], ['numeric', '2-digit']];
const fieldStyles = {
  weekday: words, era: words, year: digits, month: [...digits, ...words], day: digits, hour: digits, minute: digits, second: digits,
  timeZoneName: ['short', 'long', 'shortOffset', 'longOffset'],
};
const numericDate = { year: 'numeric', month: 'numeric', day: 'numeric' };
const clock = { hour: 'numeric', minute: '2-digit', second: '2-digit' };
/** @type {Record<string, Record<string, Fields>>} */
const presets = {
  dateStyle: {
    full: { ...numericDate, weekday: 'long', month: 'long' }, long: { ...numericDate, month: 'long' },
    medium: { ...numericDate, month: 'short' }, short: { ...numericDate, year: '2-digit' },
  },
  timeStyle: { full: { ...clock, timeZoneName: 'long' }, long: { ...clock, timeZoneName: 'short' }, medium: clock, short: { hour: 'numeric', minute: '2-digit' } },
};

/** @param {string} locale */
const isSupported = (locale) => locale === 'en' || locale === 'en-US';

/** @type {(options: Options, styles: Record<string, string[]>) => Record<string, string>} */
const chosen = (options, styles) => Object.fromEntries(Object.entries(styles)
  .filter(([name]) => options[name] !== undefined).map(([name, choices]) => [name, choice(options, name, choices)]));

/** @type {(options: Options, names: string[]) => boolean} */
const hasAny = (options, names) => names.some((name) => options[name] !== undefined);
/** @param {Options} options */
const hasDate = (options) => hasAny(options, ['weekday', 'year', 'month', 'day', 'dateStyle']);
/** @param {Options} options */
const hasTime = (options) => hasAny(options, ['hour', 'minute', 'second', 'fractionalSecondDigits', 'timeStyle']);

/**
 * Returns a text in which a field is its name in braces.
 * @type {(fields: Fields, hasPeriod: boolean) => string}
 */
function layoutOf(fields, hasPeriod) {
  /** @type {(separator: string, ...items: string[]) => string} */
  const join = (separator, ...items) => items.filter(Boolean).join(separator);
  const [weekday, era, year, month, day, hour, minute, second, zone, fraction] = [...Object.keys(fieldStyles), 'fractionalSecond']
    .map((name) => (fields[name] ? `{${name}}` : ''));
  if ((year && day && !month) || (hour && second && !minute)) throw lacking('Intl.DateTimeFormat with a gap between its fields');
  const calendar = digits.includes(fields.month ?? '') ? join('/', month, day, year) : join(day ? ', ' : ' ', join(' ', month, day), year);
  const date = join(' ', month && day ? join(', ', weekday, calendar) : join(' ', calendar, weekday), era);
  const time = join(' ', join('.', join(':', hour, minute, second), fraction), hour && hasPeriod ? '{dayPeriod}' : '', zone);
  return join(fields.month === 'long' ? ' at ' : calendar || !hour ? ', ' : ' ', date, time);
}

class DateTimeFormat {
  #settings;
  #fields;
  #layout;
  #zone;
  #hourCycle;

  /**
   * @param {unknown} [locales]
   * @param {Options} [options]
   */
  constructor(locales = [], options = {}) {
    const fixed = { calendar: 'gregory', numberingSystem: 'latn' };
    insistOn('DateTimeFormat', options, { ...fixed, dayPeriod: undefined });
    const named = chosen(options, { dateStyle: Object.keys(presets.dateStyle), timeStyle: Object.keys(presets.timeStyle) });
    const given = chosen(options, fieldStyles);
    const [[preset], [field]] = [Object.keys(named), Object.keys(given)];
    if (preset && field) throw new TypeError(`Can't set option ${field} when ${preset} is used`);
    const fractionalSecondDigits = count(options, 'fractionalSecondDigits', 1, 3);
    /** @type {Fields} */
    const fields = { ...(hasDate(options) || hasTime(options) ? {} : numericDate), ...given, ...presets.dateStyle[named.dateStyle], ...presets.timeStyle[named.timeStyle] };

    const hourCycle = options.hour12 === undefined ? choice(options, 'hourCycle', ['h12', 'h11', 'h23', 'h24']) : options.hour12 ? 'h12' : 'h23';
    const hour12 = hourCycle < 'h23';
    if (fields.hour && !hour12) fields.hour = '2-digit';
    if (fields.minute && (fields.hour || fields.second)) Object.assign(fields, { minute: '2-digit' }, fields.second && { second: '2-digit' });
    else for (const name of ['minute', 'second']) if (fields[name]) fields[name] = 'numeric';

    this.#zone = zoneOf(options.timeZone);
    this.#hourCycle = hourCycle;
    this.#fields = fields;
    this.#layout = layoutOf({ ...fields, fractionalSecond: fractionalSecondDigits?.toString() }, hour12).split(/[{}]/);
    this.#settings = {
      locale: getCanonicalLocales(locales).find(isSupported) ?? 'en-US', ...fixed, timeZone: this.#zone.name,
      ...(fields.hour && { hourCycle, hour12 }), ...(preset ? named : fields), ...(fractionalSecondDigits && { fractionalSecondDigits }),
    };
  }

  /** @param {unknown} locales */
  static supportedLocalesOf(locales) { return getCanonicalLocales(locales).filter(isSupported); }

  resolvedOptions() { return { ...this.#settings }; }

  get format() { return (/** @type {unknown} */ date) => this.formatToParts(date).map(({ value }) => value).join(''); }

  /** @param {unknown} [date] */
  formatToParts(date = Date.now()) {
    const time = new Date(Number(date)).getTime();
    if (Number.isNaN(time)) throw new RangeError('Invalid time value');
    const wall = new Date(time + this.#zone.at(time)[0] * 1000);
    return this.#layout.map((item, i) => (i % 2 ? { type: item, value: this.#field(item, wall, time) } : { type: 'literal', value: item }))
      .filter(({ value }) => value !== '');
  }

  /**
   * @param {string} name
   * @param {Date} wall has the zone's date and time as its UTC
   * @param {number} time
   */
  #field(name, wall, time) {
    const style = this.#fields[name] ?? '';
    /** @param {number} value */
    const number = (value) => (style === '2-digit' ? twoDigits(value) : `${value}`);
    /** @param {string} text */
    const word = (text) => text.slice(0, { short: 3, narrow: 1 }[style]);
    const [year, hour] = [wall.getUTCFullYear(), wall.getUTCHours()];
    switch (name) {
      case 'weekday': return word(weekdays[wall.getUTCDay()]);
      case 'era': return style === 'long' ? (year > 0 ? 'Anno Domini' : 'Before Christ') : word(year > 0 ? 'AD' : 'BC');
      case 'year': return number(year > 0 ? year : 1 - year);
      case 'month': return digits.includes(style) ? number(wall.getUTCMonth() + 1) : word(months[wall.getUTCMonth()]);
      case 'day': return number(wall.getUTCDate());
      case 'hour': return number({ h11: hour % 12, h12: hour % 12 || 12, h23: hour, h24: hour || 24 }[this.#hourCycle]);
      case 'minute': return number(wall.getUTCMinutes());
      case 'second': return number(wall.getUTCSeconds());
      case 'fractionalSecond': return `${wall.getUTCMilliseconds()}`.padStart(3, '0').slice(0, this.#settings.fractionalSecondDigits);
      case 'dayPeriod': return hour < 12 ? 'AM' : 'PM';
      default: return zoneText(this.#zone, time, style);
    }
  }
}

/**
 * Date's toLocaleString, or with `only` one of its two halves.
 * @type {(date: Date, locales: unknown, options?: Options, only?: 'date' | 'time') => string}
 */
function localeText(date, locales, options = {}, only = undefined) {
  const time = Date.prototype.getTime.call(date);
  if (Number.isNaN(time)) return 'Invalid Date';
  const isComplete = (only !== 'time' && hasDate(options)) || (only !== 'date' && hasTime(options));
  const defaults = isComplete ? {} : { ...(only !== 'time' && numericDate), ...(only !== 'date' && clock) };
  return new DateTimeFormat(locales, { ...options, ...defaults }).format(time);
}

module.exports = { DateTimeFormat, localeText };

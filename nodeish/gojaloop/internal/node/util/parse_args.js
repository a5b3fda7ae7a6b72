// util.parseArgs: the arguments become tokens, and the tokens values.
const { checkArray, checkBoolean, checkObject, checkString } = require('../errors/checks.js');
const { codedError, invalidType, invalidValue } = require('../errors/index.js');

/** @typedef {{ type: 'string' | 'boolean', short?: string, multiple?: boolean, default?: unknown }} Option */
/** @typedef {{ kind: 'option', name: string, rawName: string, index: number, value?: string, inlineValue?: boolean }} OptionToken */
/** @typedef {OptionToken | { kind: 'positional', index: number, value: string } | { kind: 'option-terminator', index: number }} Token */

/**
 * What Object.prototype has is no setting.
 * @type {(object: object, key: string) => unknown}
 */
const own = (object, key) => (Object.hasOwn(object, key) ? Reflect.get(object, key) : undefined);

/** @type {(name: string, given: unknown) => Option} */
function checkedOption(name, given) {
  const path = `options.${name}`;
  checkObject(given, path);
  const [type, short, multiple, fallback] = ['type', 'short', 'multiple', 'default'].map((key) => own(given, key));
  if (type !== 'string' && type !== 'boolean') throw invalidType(`${path}.type`, "('string|boolean')", type);
  if (short !== undefined) {
    checkString(short, `${path}.short`);
    if (short.length !== 1) throw invalidValue(`${path}.short`, short, 'must be a single character');
  }
  if (multiple !== undefined) checkBoolean(multiple, `${path}.multiple`);
  /** @type {(value: unknown, where: string) => void} */
  const checkValue = type === 'string' ? checkString : checkBoolean;
  if (fallback !== undefined && multiple) {
    checkArray(fallback, `${path}.default`);
    fallback.forEach((item, i) => checkValue(item, `${path}.default[${i}]`));
  } else if (fallback !== undefined) {
    checkValue(fallback, `${path}.default`);
  }
  return { type, short, multiple, default: fallback };
}

/** @type {(args: string[], options: Map<string, Option>) => Token[]} */
function tokenize(args, options) {
  /** @type {Token[]} */
  const tokens = [];
  let hasEnded = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index];
    /** @type {(name: string, rawName: string, inline: string | undefined) => void} */
    const add = (name, rawName, inline) => {
      const takesNext = inline === undefined && options.get(name)?.type === 'string' && index + 1 < args.length;
      const value = takesNext ? args[index + 1] : inline;
      tokens.push({ kind: 'option', name, rawName, index, value, inlineValue: value === undefined ? undefined : !takesNext });
      if (takesNext) index++;
    };
    if (hasEnded || typeof arg !== 'string' || arg === '-' || !arg.startsWith('-')) {
      tokens.push({ kind: 'positional', index, value: arg });
    } else if (arg === '--') {
      tokens.push({ kind: 'option-terminator', index });
      hasEnded = true;
    } else if (arg.startsWith('--')) {
      const end = arg.includes('=', 3) ? arg.indexOf('=', 3) : arg.length;
      add(arg.slice(2, end), arg.slice(0, end), end < arg.length ? arg.slice(end + 1) : undefined);
    } else {
      for (let at = 1; at < arg.length; at++) {
        const [name, option] = [...options].find(([, { short }]) => short === arg[at]) ?? [arg[at], options.get(arg[at])];
        const takesRest = option?.type === 'string' && at + 1 < arg.length;
        add(name, `-${arg[at]}`, takesRest ? arg.slice(at + 1) : undefined);
        if (takesRest) break;
      }
    }
  }
  return tokens;
}

/** @type {(token: OptionToken, option: Option | undefined, allowsPositionals: boolean) => void} */
function checkUse({ name, rawName, value, inlineValue }, option, allowsPositionals) {
  if (option === undefined) {
    const hint = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`;
    throw codedError(TypeError, 'ERR_PARSE_ARGS_UNKNOWN_OPTION', `Unknown option '${rawName}'${allowsPositionals ? hint : ''}`);
  }
  /** @param {string} message */
  const refusal = (message) => codedError(TypeError, 'ERR_PARSE_ARGS_INVALID_OPTION_VALUE', message);
  const names = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  if (option.type === 'string' && typeof value !== 'string') throw refusal(`Option '${names} <value>' argument missing`);
  if (option.type === 'boolean' && value !== undefined) throw refusal(`Option '${names}' does not take an argument`);
  if (inlineValue === false && value !== '-' && value?.startsWith('-')) {
    throw refusal(`Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n`
      + `To specify an option argument starting with a dash use '--${name}=-XYZ'${rawName.startsWith('--') ? '' : ` or '${rawName}-XYZ'`}.`);
  }
}

/** @param {object} [config] */
function parseArgs(config = {}) {
  /** @type {(name: string, fallback: boolean) => boolean} */
  const flag = (name, fallback) => {
    const value = own(config, name) ?? fallback;
    checkBoolean(value, name);
    return value;
  };
  const args = own(config, 'args') ?? require('../process/index.js').argv.slice(2);
  checkArray(args, 'args');
  const isStrict = flag('strict', true);
  const [allowsPositionals, returnsTokens, allowsNegative] = [flag('allowPositionals', !isStrict), flag('tokens', false), flag('allowNegative', false)];
  const given = own(config, 'options') ?? {};
  checkObject(given, 'options');
  const options = new Map(Object.entries(given).map(([name, option]) => [name, checkedOption(name, option)]));

  const tokens = tokenize(/** @type {string[]} */ (args), options);
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (!allowsPositionals) {
        throw codedError(TypeError, 'ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL', `Unexpected argument '${token.value}'. This command does not take positional arguments`);
      }
      positionals.push(token.value);
    } else if (token.kind === 'option') {
      const isNegative = allowsNegative && token.value === undefined && token.name.startsWith('no-')
        && (!isStrict || options.has(token.name) || options.get(token.name.slice(3))?.type === 'boolean');
      if (isStrict) checkUse(token, options.get(token.name) ?? (isNegative ? options.get(token.name.slice(3)) : undefined), allowsPositionals);
      if (isNegative) token.name = token.name.slice(3);
      const value = token.value ?? !isNegative;
      if (token.name === '__proto__') continue;
      if (options.get(token.name)?.multiple) (values[token.name] ??= []).push(value);
      else values[token.name] = value;
    }
  }
  for (const [name, option] of options) {
    if (option.default !== undefined && name !== '__proto__') values[name] ??= option.default;
  }
  return returnsTokens ? { values, positionals, tokens } : { values, positionals };
}

module.exports = { parseArgs };

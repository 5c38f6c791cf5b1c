/** Just enough GraphQL for gh: aliases, arguments, variables and fragments, resolved against plain objects. */

const TOKEN = /"(?:[^"\\]|\\.)*"|\.\.\.|[$\w-]+|[{}()[\]:]/g;

function parse(query, variables) {
  const tokens = query.match(TOKEN);
  const skip = (token) => tokens[0] === token && tokens.shift();
  const until = (end, read) => {
    const items = [];
    while (!skip(end)) items.push(read());
    return items;
  };
  const pairs = (end) => Object.fromEntries(until(end, () => [tokens.shift(), skip(':') && value()]));
  function value() {
    if (skip('{')) return pairs('}');
    if (skip('[')) return until(']', value);
    const token = tokens.shift();
    if (token.startsWith('$')) return variables[token.slice(1)];
    return /^["\d]|^(true|false|null)$/.test(token) ? JSON.parse(token) : token;
  }
  const selection = () => skip('{') && until('}', field);
  function field() {
    if (skip('...')) return skip('on') ? { on: tokens.shift(), fields: selection() } : { spread: tokens.shift() };
    const key = tokens.shift();
    const name = skip(':') ? tokens.shift() : key;
    return { key, name, args: skip('(') ? pairs(')') : {}, fields: selection() };
  }

  const document = { fragments: {} };
  while (tokens.length > 0) {
    const [kind, name, , on] = tokens.splice(0, tokens.indexOf('{'));
    if (kind === 'fragment') document.fragments[name] = { on, fields: selection() };
    else document.fields = selection();
  }
  return document;
}

/** A field is a value, or a function of its arguments. One that the object lacks is an error, as it is on GitHub. */
export function execute(root, query, variables = {}) {
  const { fields, fragments } = parse(query, variables);
  function resolve(source, fields) {
    if (!fields || source === null) return source;
    if (Array.isArray(source)) return source.map((each) => resolve(each, fields));
    const parts = fields.map((field) => {
      const { key, name, args, on, fields } = fragments[field.spread] ?? field;
      if (on) return on === (source.__typename ?? on) ? resolve(source, fields) : {};
      if (!(name in source)) throw new Error(`The mock has no field '${name}' beside ${Object.keys(source)}`);
      return {
        [key]: resolve((typeof source[name] === 'function' ? source[name](args) : source[name]) ?? null, fields),
      };
    });
    return Object.assign({}, ...parts);
  }
  return resolve(root, fields);
}

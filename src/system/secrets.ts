const MASK = '[masked]';
const SECRET_NAME = /(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|(API|ACCESS|PRIVATE|AUTH)_?KEY|KEY)(_|$)/i;
/** A shorter value is more likely a switch, and masking it would ruin ordinary text. */
const MIN_SECRET_LENGTH = 8;

const KEY_LINE = /PRIVATE KEY-----\s*$/;

/** Where a pattern has a first group, that much is kept. */
const PATTERNS = [
  /()-----BEGIN [A-Z ]*PRIVATE KEY-----[\w+/=\s\\:,-]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|npm_(?=\w{36})|xox[abprs]-|sk-|[rs]k_live_|AIza)[\w-]{16,}/g,
  /()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /()\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+/g,
  /(\bauthorization\\?["']?\s{0,3}:\s{0,3}\\?["']?(?:(?:bearer|basic|token) )?)[\w+/=.~-]{8,}/gi,
  /(\b[a-z][a-z0-9+]{1,20}:\/\/[^\s:/@]{1,100}:)[^\s/@]{1,200}(?=@)/g,
];

/** Hides the values of secret-looking environment variables, and tokens of well-known forms. */
export function maskSecrets(text: string, env = process.env): string {
  const values = Object.entries(env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.length >= MIN_SECRET_LENGTH && !name.startsWith('GIT_CONFIG_KEY')
      ? [value, JSON.stringify(value).slice(1, -1)]
      : [],
  );
  const masked = values.sort((a, b) => b.length - a.length).reduce((rest, value) => rest.replaceAll(value, MASK), text);
  return PATTERNS.reduce((rest, pattern) => rest.replace(pattern, `$1${MASK}`), masked);
}

/** The same for text that arrives a line at a time, where a private key spans many. */
export function lineMasker(): (line: string) => string {
  let isInKey = false;
  return (line) => {
    const isKeyBody = isInKey && /^[\w+/=]*\s*$/.test(line);
    isInKey = isKeyBody || (KEY_LINE.test(line) && !line.includes('-----END'));
    return isKeyBody ? MASK : maskSecrets(line);
  };
}

/** The rest of a line whose start has been shown, without what only that start shows to be a secret. */
export function maskRestOfLine(start: string, rest: string): string {
  // `lineMasker` has to see where a private key begins.
  if (!start || KEY_LINE.test(rest)) return rest;
  const [shown, whole] = [maskSecrets(start), maskSecrets(start + rest)];
  let same = 0;
  while (same < shown.length && shown[same] === whole[same]) same++;
  return whole.slice(same);
}

/** An editable install points Python at the user's checkout, whichever folder it runs in. */
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod/mini';
import { lstatOf } from '../../../system/files';
import { gitPlaceOf } from '../../../system/git-folder';
import { runProgram } from '../../../system/program';
import { EnvironmentFault, type Twins } from './checkout';

const FOLDERS = 'CT2_CHECKOUT_FOLDERS';

/** Python runs this as it starts. It turns each path into the user's code into the same path in the checkout. */
const REDIRECT = `import glob, json, os, sys

def redirect(theirs, ours):
    def inside(place, folder):
        return (place + os.sep).startswith(folder + os.sep)

    def moved(place):
        full = os.path.realpath(place)
        is_installed = inside(full, os.path.realpath(sys.base_prefix)) or 'site-packages' in full
        is_theirs = os.path.isabs(place) and inside(full, theirs) and not inside(full, ours) and not is_installed
        return ours + full[len(theirs):] if is_theirs else place

    sys.path[:] = [moved(place) for place in sys.path]
    # A plain "pip install ." leaves a copy of the code as it was then.
    for packages in [place for place in sys.path if place.endswith('-packages')]:
        for record in glob.glob(os.path.join(glob.escape(packages), '*.dist-info', 'direct_url.json')):
            from urllib.parse import unquote, urlparse
            with open(record, encoding='utf-8') as file:
                origin = json.load(file)
            source = moved(unquote(urlparse(origin['url']).path))
            if not origin.get('dir_info', {'editable': True}).get('editable') and inside(source, ours):
                nested = os.path.join(source, 'src')
                sys.path.insert(sys.path.index(packages), nested if os.path.isdir(nested) else source)
    for name, finder in list(sys.modules.items()):
        if name.startswith('__editable__'):
            for package, place in list(getattr(finder, 'MAPPING', {}).items()):
                finder.MAPPING[package] = moved(place)
            for places in getattr(finder, 'NAMESPACES', {}).values():
                places[:] = [moved(place) for place in places]

if __name__ == 'sitecustomize':
    sys.path[:] = [place for place in sys.path if place != os.path.dirname(__file__)]
if '${FOLDERS}' in os.environ:
    redirect(*json.loads(os.environ['${FOLDERS}']))
if __name__ == 'sitecustomize':
    # This file hides any other of its name.
    this = sys.modules.pop(__name__)
    try:
        import sitecustomize
    except ImportError:
        sys.modules[__name__] = this
`;

/** The variables with which any Python reads the checkout `ours` in place of `theirs`. */
export function pythonRedirect(theirs: string, ours: string): NodeJS.ProcessEnv {
  // Outside git, the checkout is a copy in a temporary folder of its own.
  const file = path.join(gitPlaceOf(ours)?.gitFolder ?? path.dirname(ours), 'ct2-python', 'sitecustomize.py');
  if (!fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== REDIRECT) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, REDIRECT);
  }
  return {
    [FOLDERS]: JSON.stringify([theirs, ours]),
    PYTHONPATH: [path.dirname(file), process.env.PYTHONPATH].filter(Boolean).join(path.delimiter),
  };
}

const BIN = process.platform === 'win32' ? 'Scripts' : 'bin';

export const pythonOf = (venv: string): string => path.join(venv, BIN, 'python');

async function python(venv: string, ...args: string[]): Promise<string> {
  const { ok, stdout, failure } = await runProgram(pythonOf(venv), args, { cwd: venv });
  if (ok) return stdout.trim();
  throw new EnvironmentFault(
    `The Python in ${venv} does not work: ${failure}. Make it again, or set worktree_setup.`,
    true,
  );
}

const packagesOf = (venv: string) => python(venv, '-c', 'import sysconfig; print(sysconfig.get_path("purelib"))');

/**
 * Makes a virtual environment that sees all that the user's has, since a list of requirements seldom names it all.
 * What is installed later goes into the new one, so the user's never changes.
 */
export async function layerVenv({ git, user }: Twins, folder: string, { needsPip = true }): Promise<void> {
  const [theirs, ours] = [path.join(user.cwd, folder), path.join(git.cwd, folder)];
  const shared = await packagesOf(theirs);
  const seesSystem = /^include-system-site-packages *= *true/im.test(
    fs.readFileSync(path.join(theirs, 'pyvenv.cfg'), 'utf8'),
  );
  await python(
    theirs,
    '-m',
    'venv',
    ...(seesSystem ? ['--system-site-packages'] : []),
    ...(!needsPip || fs.existsSync(path.join(shared, 'pip')) ? ['--without-pip'] : []),
    ours,
  );
  const own = await packagesOf(ours);
  const folders = JSON.stringify(JSON.stringify([user.cwd, git.cwd]));
  fs.writeFileSync(
    path.join(own, 'ct2_checkout.py'),
    `import os\nos.environ.setdefault('${FOLDERS}', ${folders})\n${REDIRECT}`,
  );
  fs.writeFileSync(
    path.join(own, 'ct2_checkout.pth'),
    `import site; site.addsitedir(${JSON.stringify(shared)}); import ct2_checkout\n`,
  );
  for (const name of fs.readdirSync(path.join(theirs, BIN))) {
    const [from, to] = [path.join(theirs, BIN, name), path.join(ours, BIN, name)];
    if (lstatOf(to) || !lstatOf(from)?.isFile()) continue;
    const bytes = fs.readFileSync(from);
    const isScript = bytes.subarray(0, 2).toString() === '#!';
    fs.writeFileSync(to, isScript ? bytes.toString().replaceAll(theirs, () => ours) : bytes, { mode: 0o755 });
  }
}

/** The names in the `site-packages` of the `.venv` in a folder. */
export function venvEntries(folder: string): string[] {
  const namesIn = (place: string) => (fs.existsSync(place) ? fs.readdirSync(place) : []);
  const lib = path.join(folder, '.venv', 'lib');
  return ['.', ...namesIn(lib)].flatMap((version) => namesIn(path.join(lib, version, 'site-packages')));
}

const Requirements = () => z.optional(z.record(z.string(), z.array(z.unknown())));
const packageName = (text: string): string => /^[\w.-]*/.exec(text)![0].toLowerCase().replace(/[-.]/g, '_');

/** The flags for the optional sets of dependencies that the user has installed. Test tools are often one of those. */
export function extrasOf(folder: string, usersFolder: string, install: string): string {
  let toml: unknown;
  try {
    toml = parse(fs.readFileSync(path.join(folder, 'pyproject.toml'), 'utf8'));
  } catch {
    // The installer will say what is wrong with it.
    return '';
  }
  const { data } = z
    .object({
      project: z.optional(z.object({ 'optional-dependencies': Requirements() })),
      'dependency-groups': Requirements(),
    })
    .safeParse(toml);
  const installed = new Set(venvEntries(usersFolder).map((name) => packageName(name.split('-')[0]!)));
  const flagsFor = (flag: string, sets: Record<string, unknown[]> = {}) =>
    Object.entries(sets).flatMap(([name, wanted]) => {
      // One with a marker may be for another system.
      const names = wanted.flatMap((each) =>
        typeof each === 'string' && !each.includes(';') ? packageName(each) : [],
      );
      return /^\w[\w.-]*$/.test(name) && names.length > 0 && names.every((each) => installed.has(each))
        ? ` ${flag} ${name}`
        : [];
    });
  const extras = data?.project?.['optional-dependencies'];
  return (
    install.startsWith('uv')
      ? [...flagsFor('--extra', extras), ...flagsFor('--group', data?.['dependency-groups'])]
      : flagsFor('--extras', extras)
  ).join('');
}

/** An editable install points Python at the user's checkout, whichever folder it runs in. */
import fs from 'node:fs';
import path from 'node:path';
import { paths } from '../../../ledger/model/paths';
import { Ledger } from '../../../ledger/reader/ledger';
import { replaceFile } from '../../../ledger/store/disk';
import { openForWriting } from '../../../ledger/store/lock';
import { lstatOf } from '../../../system/files';
import { runProgram } from '../../../system/program';
import { EnvironmentFault, type Twins } from './checkout';

const FOLDERS = 'CT2_CHECKOUT_FOLDERS';

/** Python runs this as it starts. It turns each path into the user's code into the same path in the checkout. */
const REDIRECT = `import json, os, sys

def redirect(theirs, ours):
    def inside(place, folder):
        return (place + os.sep).startswith(folder + os.sep)

    def moved(place):
        full = os.path.realpath(place)
        is_installed = inside(full, os.path.realpath(sys.base_prefix)) or 'site-packages' in full
        is_theirs = os.path.isabs(place) and inside(full, theirs) and not inside(full, ours) and not is_installed
        return ours + full[len(theirs):] if is_theirs else place

    sys.path[:] = [moved(place) for place in sys.path]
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
export function pythonRedirect(ledger: Ledger, theirs: string, ours: string): NodeJS.ProcessEnv {
  const file = `${paths.cache}/python/sitecustomize.py`;
  if (ledger.readIfAble(file) !== REDIRECT) replaceFile(openForWriting(ledger, { anyProtocol: true }), file, REDIRECT);
  return {
    [FOLDERS]: JSON.stringify([theirs, ours]),
    PYTHONPATH: [path.dirname(ledger.absolute(file)), process.env.PYTHONPATH].filter(Boolean).join(path.delimiter),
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
  await python(
    theirs,
    '-m',
    'venv',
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

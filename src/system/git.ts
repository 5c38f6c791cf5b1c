import { type ProgramOptions, type ProgramResult, runProgram } from './program';

const NETWORK_TIMEOUT_MS = 120_000;
const NETWORK_COMMANDS = new Set(['fetch', 'push', 'ls-remote', 'remote']);

/** For the few commands whose messages have to be read. */
export const IN_ENGLISH = { LANGUAGE: 'en' };

/** Git will not work in a repository that another user owns. That is not the same as having no repository. */
export class UntrustedRepository extends Error {}

/** Git, run in one folder. It never prompts, and takes no lock that it can do without. */
export class Git {
  private remoteName?: Promise<string | undefined>;

  constructor(
    readonly cwd: string,
    private readonly env: NodeJS.ProcessEnv = {},
  ) {}

  /** Undefined outside a repository, and where git is not installed. */
  static async open(folder: string): Promise<Git | undefined> {
    const git = new Git(folder);
    const { stdout, failure } = await git.attempt('rev-parse', '--is-inside-work-tree');
    // The command that git advises is the same in every language.
    const fix = /git config --global --add safe\.directory .*/.exec(failure)?.[0];
    if (fix)
      throw new UntrustedRepository(
        `Git does not trust this repository, because another user owns its folder. If you trust it, run: ${fix}`,
      );
    return stdout.trim() === 'true' ? git : undefined;
  }

  withEnv(env: NodeJS.ProcessEnv): Git {
    return new Git(this.cwd, { ...this.env, ...env });
  }

  /** The same Git, run in another folder. */
  in(folder: string): Git {
    return new Git(folder, this.env);
  }

  /** Gives a command entries that end in NUL, of which there may be too many for a command line. */
  feed(entries: string[], ...args: string[]): Promise<ProgramResult> {
    return this.start(args, { input: entries.map((entry) => `${entry}\0`).join(''), uninterruptible: true });
  }

  /** Like `feed`, where failing is an error. With no entries it does nothing. */
  async runOn(entries: string[], ...args: string[]): Promise<void> {
    const result = entries.length > 0 ? await this.feed(entries, ...args) : undefined;
    if (result?.ok === false) throw new Error(`git ${args[0]} failed: ${result.failure}`);
  }

  /** Stores text as a blob, with no filter applied, and returns its id. */
  async store(text: string): Promise<string> {
    const { ok, stdout, failure } = await this.start(['hash-object', '-w', '--stdin'], { input: text });
    if (!ok) throw new Error(`git hash-object failed: ${failure}`);
    return stdout.trim();
  }

  attempt(...args: string[]): Promise<ProgramResult> {
    return this.start(args, { timeoutMs: NETWORK_COMMANDS.has(args[0] ?? '') ? NETWORK_TIMEOUT_MS : undefined });
  }

  /** For a command that rewrites working files, which must not stop halfway because we did. */
  async runWhole(...args: string[]): Promise<void> {
    const { ok, failure } = await this.start(args, { uninterruptible: true });
    if (!ok) throw new Error(`git ${args[0]} failed: ${failure}`);
  }

  /** The output without its last line break, or an error in git's words. */
  async run(...args: string[]): Promise<string> {
    const result = await this.attempt(...args);
    if (!result.ok) throw new Error(`git ${args.join(' ')} failed: ${result.failure}`);
    return result.stdout.replace(/\n$/, '');
  }

  /** For questions whose "no" is a failure. */
  async ask(...args: string[]): Promise<string | undefined> {
    const result = await this.attempt(...args);
    return result.ok ? result.stdout.trim() : undefined;
  }

  async succeeds(...args: string[]): Promise<boolean> {
    return (await this.attempt(...args)).ok;
  }

  /** For commands that are given `-z`. */
  async paths(...args: string[]): Promise<string[]> {
    return (await this.run(...args)).split('\0').filter(Boolean);
  }

  resolve(revision: string): Promise<string | undefined> {
    return this.ask('rev-parse', '--quiet', '--verify', '--end-of-options', revision);
  }

  currentBranch(): Promise<string | undefined> {
    return this.ask('symbolic-ref', '--quiet', 'HEAD').then((ref) => ref?.replace(/^refs\/heads\//, ''));
  }

  localBranch(name: string): Promise<string | undefined> {
    return this.resolve(`refs/heads/${name}`);
  }

  /** The remote that is fetched from and pushed to. It is also what messages call a remote that is missing. */
  async remote(): Promise<string> {
    return (await (this.remoteName ??= this.chooseRemote())) ?? 'origin';
  }

  async hasRemote(): Promise<boolean> {
    return (await (this.remoteName ??= this.chooseRemote())) !== undefined;
  }

  async remoteBranch(name: string): Promise<string | undefined> {
    return this.resolve(`refs/remotes/${await this.remote()}/${name}`);
  }

  private async chooseRemote(): Promise<string | undefined> {
    const names = (await this.ask('remote'))?.split('\n').filter(Boolean) ?? [];
    if (names.includes('origin')) return 'origin';
    if (names.length < 2) return names[0];
    const settings = ['remote.pushDefault', 'checkout.defaultRemote', 'branch.main.remote', 'branch.master.remote'];
    const preferred = await Promise.all(settings.map((key) => this.ask('config', key)));
    const tracked = await this.ask('for-each-ref', '--format=%(upstream:remotename)', 'refs/heads');
    return [...preferred, ...(tracked?.split('\n') ?? [])].find((name) => name && names.includes(name)) ?? names[0];
  }

  async isBranchName(name: string): Promise<boolean> {
    return !/^[-+]|^(HEAD|@)$/.test(name) && this.succeeds('check-ref-format', `refs/heads/${name}`);
  }

  isAncestor(older: string, newer: string): Promise<boolean> {
    return this.succeeds('merge-base', '--is-ancestor', older, newer);
  }

  private start(args: string[], options: Partial<ProgramOptions>): Promise<ProgramResult> {
    const env = { GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', ...this.env };
    return runProgram('git', args, { cwd: this.cwd, env, ...options });
  }
}

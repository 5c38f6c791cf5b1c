/** GitHub's API through `gh api`, which holds the credentials and turns the pages. */
import * as z from 'zod/mini';
import { parseObject } from '../../ledger/text/json';
import { type Address, ghWithInput, type Repository, repositoryAt } from '../../system/gh';
import { maskSecrets } from '../../system/secrets';

/** gh or GitHub said no. The ledger goes on regardless, so callers turn it into a warning. */
export class GitHubFailure extends Error {
  constructor(
    message: string,
    /** The HTTP status, where there was an answer. */
    readonly status?: number,
  ) {
    super(message);
  }
}

/** For `catch`: lets one HTTP status pass. */
export const tolerate = (status: number) => (error: unknown) => {
  if (!(error instanceof GitHubFailure && error.status === status)) throw error;
};

const Reasons = z.object({ errors: z.array(z.string()) });
const Comment = z.object({ body: z.nullish(z.string()) });

function parse<T>(schema: z.ZodMiniType<T>, text: string): T {
  const result = schema.safeParse(parseObject(text));
  if (result.success) return result.data;
  throw new GitHubFailure(
    'gh answered in a form that is not known here. Update gh, and check that it is the real one.',
  );
}

const masking = (_key: string, value: unknown): unknown => (typeof value === 'string' ? maskSecrets(value) : value);

const endpoint = ({ host, owner, name }: Repository, path: string) => [
  'api',
  `repos/${owner}/${name}/${path}`,
  `--hostname=${host}`,
];

export class GitHub {
  /** Once gh is found missing, signed out or limited, the rest of this command fails at once. */
  private outage: GitHubFailure | undefined;

  constructor(private readonly cwd: string) {}

  /** For the gh commands that take `--json`. */
  async view<T>(schema: z.ZodMiniType<T>, ...args: string[]): Promise<T> {
    return parse(schema, await this.run(args));
  }

  /** The repository that gh takes this folder for. */
  async repository(): Promise<Repository> {
    const { url } = await this.view(z.object({ url: z.string() }), 'repo', 'view', '--json', 'url');
    const repository = repositoryAt(url);
    if (!repository) throw new GitHubFailure(`${url} is not the address of a repository. Run "gh repo set-default".`);
    return repository;
  }

  get<T>(repository: Repository, path: string, schema: z.ZodMiniType<T>): Promise<T> {
    return this.view(schema, ...endpoint(repository, path));
  }

  list<T>(repository: Repository, path: string, item: z.ZodMiniType<T>, nodes = '.[]'): Promise<T[]> {
    return this.pages(endpoint(repository, `${path}${path.includes('?') ? '&' : '?'}per_page=100`), nodes, item);
  }

  /** `query` takes `$owner`, `$name`, `$number` and `$endCursor`. `nodes` is the jq path of its one paged list. */
  query<T>({ host, owner, name, number }: Address, query: string, nodes: string, item: z.ZodMiniType<T>): Promise<T[]> {
    const texts = Object.entries({ query, owner, name }).map(([key, value]) => `--raw-field=${key}=${value}`);
    return this.pages(['api', 'graphql', `--hostname=${host}`, ...texts, `--field=number=${number}`], nodes, item);
  }

  /** Every text in `body` is masked, and all of it goes by stdin. */
  async send(repository: Repository, method: 'POST' | 'PATCH' | 'DELETE', path: string, body?: object): Promise<void> {
    await this.write(repository, method, path, body && JSON.stringify(body, masking));
  }

  async mutate({ host }: Repository, query: string, variables: object): Promise<void> {
    await this.run(
      ['api', 'graphql', `--hostname=${host}`, '--input=-'],
      JSON.stringify({ query, variables }, masking),
    );
  }

  async create<T>(repository: Repository, path: string, body: object, schema: z.ZodMiniType<T>): Promise<T> {
    return parse(schema, await this.write(repository, 'POST', path, JSON.stringify(body, masking)));
  }

  /** Only `ours` is masked. What stands around it came from the issue, and goes back as its author wrote it. */
  async editIssueBody(issue: Address, [before, ours, after]: [string, string, string]): Promise<void> {
    const body = before + maskSecrets(ours) + after;
    await this.write(issue, 'PATCH', `issues/${issue.number}`, JSON.stringify({ body }));
  }

  /** Comments on an issue or a pull request, unless one of its comments `isIt`. False if one was. */
  async commentOnce(on: Address, body: string, isIt: (body: string) => boolean): Promise<boolean> {
    const path = `issues/${on.number}/comments`;
    if ((await this.list(on, path, Comment)).some((comment) => isIt(comment.body ?? ''))) return false;
    await this.send(on, 'POST', path, { body });
    return true;
  }

  private write(repository: Repository, method: string, path: string, json?: string): Promise<string> {
    return this.run([...endpoint(repository, path), `--method=${method}`, ...(json ? ['--input=-'] : [])], json);
  }

  private async pages<T>(args: string[], nodes: string, item: z.ZodMiniType<T>): Promise<T[]> {
    const lines = (await this.run([...args, '--paginate', `--jq=${nodes} | @json`])).split('\n');
    return lines.filter((line) => line.trim() !== '').map((line) => parse(item, line));
  }

  private async run(args: string[], input?: string): Promise<string> {
    if (this.outage) throw this.outage;
    const { ok, stdout, failure, isOutage } = await ghWithInput(this.cwd, args, input);
    if (ok) return stdout;
    // Of a refusal gh prints the headline, and leaves the reasons in the answer.
    const reasons = Reasons.safeParse(parseObject(stdout)).data?.errors ?? [];
    const message = [failure, ...reasons.filter((reason) => !failure.includes(reason))].join(': ');
    const error = new GitHubFailure(maskSecrets(message), Number(/HTTP (\d{3})/.exec(failure)?.[1]) || undefined);
    if (isOutage) this.outage = error;
    throw error;
  }
}

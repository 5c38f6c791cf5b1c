/** One repository on GitHub, and the rules that GitHub holds it to. Its branches are those of a real bare repository. */
import { execFileSync } from 'node:child_process';

/** GitHub's "no". */
export class Refused extends Error {
  constructor(status, message, errors) {
    super(message);
    Object.assign(this, { status, errors });
  }
}

const unprocessable = (reason) => new Refused(422, 'Unprocessable Entity', [reason]);

function bounded(body) {
  if (body.length > 65_536) throw unprocessable('Body is too long (maximum is 65536 characters)');
  return body;
}

export class Hub {
  owner = 'acme';
  name = 'shop';
  /** Who gh is signed in as. */
  viewer = 'ana';
  /** The most that one page holds. */
  pageSize = 100;
  labels = [];
  checkRuns = [];
  hasMergeQueue = false;
  /** Issues and pull requests share their numbers. */
  items = [];
  /** Beyond 32 bits, as GitHub's are. */
  lastId = 5_000_000_000;

  constructor(origin, host) {
    Object.assign(this, { origin, host });
  }

  get url() {
    return `https://${this.host}/${this.owner}/${this.name}`;
  }
  get issues() {
    return this.items.filter(({ head }) => !head);
  }
  get pulls() {
    return this.items.filter(({ head }) => head);
  }

  git = (...args) => execFileSync('git', args, { cwd: this.origin, encoding: 'utf8', stdio: 'pipe' }).trim();

  item(number) {
    const item = this.items[number - 1];
    if (!item) throw new Refused(404, 'Not Found');
    return item;
  }

  addIssue({ title = 'Uploads fail', body = '', ...rest } = {}) {
    const number = this.items.length + 1;
    const url = `${this.url}/${rest.head ? 'pull' : 'issues'}/${number}`;
    const fresh = { number, url, state: 'open', author: this.viewer, labels: [], comments: [] };
    this.items.push({ ...fresh, title, body: bounded(body), ...rest });
    return this.items.at(-1);
  }

  addPull(fields) {
    if (this.pulls.some(({ head, fork, state }) => head === fields.head && fork === fields.fork && state === 'open'))
      throw unprocessable(`A pull request already exists for ${this.owner}:${fields.head}.`);
    return this.addIssue({ base: 'main', reviews: [], threads: [], ...fields });
  }

  addComment(item, body, author = this.viewer) {
    item.comments.push({ id: ++this.lastId, body: bounded(body), author });
    return item.comments.at(-1);
  }

  /** Reply to it with `addComment`. */
  addThread(pull, { path = 'src/app.js', line = 1, body, author, isResolved = false }) {
    const thread = { id: ++this.lastId, path, line, isResolved, comments: [] };
    this.addComment(thread, body, author);
    pull.threads.push(thread);
    return thread;
  }

  headOf = (pull) => pull.mergedHead ?? this.git('rev-parse', `refs/heads/${pull.head}`);

  filesOf(pull) {
    const diff = (...args) => this.git('diff', `${pull.base}...${this.headOf(pull)}`, ...args);
    const names = diff('--name-only').split('\n').filter(Boolean);
    return names.map((filename) => ({ filename, patch: /^@@.*/ms.exec(diff('--', filename))?.[0] }));
  }

  isInDiff(pull, { path, line }) {
    let at = 0;
    const rows = this.filesOf(pull).find(({ filename }) => filename === path)?.patch ?? '';
    return rows.split('\n').some((row) => {
      if (row.startsWith('@@')) at = Number(/\+(\d+)/.exec(row)[1]);
      return /^[ +]/.test(row) && at++ === line;
    });
  }

  /** All or nothing. */
  addReview(pull, { event = 'COMMENT', body = '', comments = [], commit_id, author = this.viewer }) {
    if (author === pull.author && event !== 'COMMENT')
      throw unprocessable(`Can not ${event === 'APPROVE' ? 'approve' : 'request changes on'} your own pull request`);
    if (!comments.every((comment) => this.isInDiff(pull, comment))) throw unprocessable('Line could not be resolved');
    const state = { APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED', COMMENT: 'COMMENTED' }[event];
    pull.reviews.push({ id: ++this.lastId, state, body: bounded(body), author, commit: commit_id });
    for (const comment of comments) this.addThread(pull, { ...comment, author });
    return pull.reviews.at(-1);
  }

  /** A rebase is treated as a squash. */
  merge(pull, { method, expectedHead }) {
    const head = this.headOf(pull);
    if (expectedHead && expectedHead !== head)
      throw new Refused(409, 'Head branch was modified. Review and try the merge again.');
    const parents = [pull.base, ...(method === 'MERGE' ? [head] : [])].flatMap((parent) => ['-p', parent]);
    const tree = this.git('merge-tree', '--write-tree', pull.base, head);
    const commit = this.git('commit-tree', ...parents, '-m', `${pull.title} (#${pull.number})`, tree);
    this.git('update-ref', `refs/heads/${pull.base}`, commit);
    Object.assign(pull, { state: 'merged', mergedHead: head });
    for (const [, number] of pull.body.matchAll(/\bcloses #(\d+)/gi)) this.item(number).state = 'closed';
  }
}

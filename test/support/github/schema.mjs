/** The hub as GraphQL objects. When gh asks for a field that is not here, its error names the field to add. */
import { Refused } from './hub.mjs';

const headOf = (name) => /^(?:(?<fork>.*):)?(?<head>.*)$/.exec(name).groups;

export function graphqlRoot(hub) {
  const connection =
    (nodes, most = hub.pageSize) =>
    ({ first = 100, after }) => {
      const start = Number(after ?? 0);
      const end = start + Math.min(first, most);
      const pageInfo = { hasNextPage: end < nodes.length, endCursor: String(end) };
      return { nodes: nodes.slice(start, end), totalCount: nodes.length, pageInfo };
    };
  const user = (login) => ({ __typename: 'User', id: `U_${login}`, login, name: login });
  const itemAt = (id) => hub.item(id.replace('I_', ''));
  const threadAt = (node) => hub.pulls.flatMap(({ threads }) => threads).find(({ id }) => `T_${id}` === node);

  const issue = (item) => ({
    __typename: 'Issue',
    ...item,
    id: `I_${item.number}`,
    state: item.state.toUpperCase(),
    author: user(item.author),
    labels: connection(item.labels.map((name) => ({ id: `L_${name}`, name, description: '', color: 'ededed' }))),
  });
  const thread = (pull, each) => ({
    ...each,
    id: `T_${each.id}`,
    originalLine: each.line,
    comments: connection(
      each.comments.map(({ id, body, author }) => ({
        url: `${pull.url}#discussion_r${id}`,
        body,
        author: user(author),
      })),
      100,
    ),
  });
  const pull = (item) => ({
    ...issue(item),
    __typename: 'PullRequest',
    baseRefName: item.base,
    headRefName: item.head,
    headRefOid: () => hub.headOf(item),
    headRepositoryOwner: user(item.fork ?? hub.owner),
    headRepository: repository,
    isCrossRepository: item.fork !== undefined,
    isDraft: false,
    isInMergeQueue: false,
    isMergeQueueEnabled: hub.hasMergeQueue,
    mergeStateStatus: item.mergeStateStatus ?? 'CLEAN',
    commits: () => ({ nodes: [{ commit: { oid: hub.headOf(item) } }] }),
    reviewThreads: connection(item.threads.map((each) => thread(item, each))),
  });
  function numbered({ number }) {
    const item = hub.items[number - 1];
    if (!item) throw new Refused(404, `Could not resolve to an issue or pull request with the number of ${number}.`);
    return item.head ? pull(item) : issue(item);
  }
  const matching = (items, { states, headRefName }) =>
    items.filter(
      ({ state, head }) => (!states || states.includes(state.toUpperCase())) && (headRefName ?? head) === head,
    );

  const repository = () => ({
    id: 'R_1',
    databaseId: 1,
    name: hub.name,
    nameWithOwner: `${hub.owner}/${hub.name}`,
    owner: user(hub.owner),
    url: hub.url,
    sshUrl: '',
    description: '',
    parent: null,
    isPrivate: false,
    hasIssuesEnabled: true,
    hasWikiEnabled: false,
    viewerPermission: 'WRITE',
    defaultBranchRef: { name: 'main' },
    mergeCommitAllowed: true,
    rebaseMergeAllowed: true,
    squashMergeAllowed: true,
    issueOrPullRequest: numbered,
    pullRequest: numbered,
    issues: (args) => connection(matching(hub.issues, args).map(issue))(args),
    pullRequests: (args) => connection(matching(hub.pulls, args).map(pull))(args),
  });

  return {
    repository,
    viewer: () => user(hub.viewer),
    // gh asks which fields the server has, keeps the answer, and does without those that it lacks.
    __type: () => ({ fields: [{ name: 'isInMergeQueue' }] }),
    createPullRequest: ({ input: { title, body, baseRefName, headRefName } }) => ({
      pullRequest: pull(hub.addPull({ title, body, base: baseRefName, ...headOf(headRefName) })),
    }),
    mergePullRequest({ input: { pullRequestId, mergeMethod, expectedHeadOid } }) {
      hub.merge(itemAt(pullRequestId), { method: mergeMethod, expectedHead: expectedHeadOid });
      return { clientMutationId: '' };
    },
    enablePullRequestAutoMerge({ input: { pullRequestId, expectedHeadOid } }) {
      itemAt(pullRequestId).mergesLater = expectedHeadOid;
      return { clientMutationId: '' };
    },
    addPullRequestReviewThreadReply({ input: { pullRequestReviewThreadId, body } }) {
      hub.addComment(threadAt(pullRequestReviewThreadId), body);
      return { clientMutationId: null };
    },
    resolveReviewThread({ input: { threadId } }) {
      threadAt(threadId).isResolved = true;
      return { clientMutationId: null };
    },
    addComment({ input: { subjectId, body } }) {
      const { id } = hub.addComment(itemAt(subjectId), body);
      return { commentEdge: { node: { url: `${itemAt(subjectId).url}#issuecomment-${id}` } } };
    },
  };
}

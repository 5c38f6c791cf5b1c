import { Refused } from './hub.mjs';

const issueJson = ({ number, url, title, body, state, labels, head }) => ({
  number,
  html_url: url,
  title,
  body: body || null,
  state,
  labels: labels.map((name) => ({ name })),
  pull_request: head && { html_url: url },
});

const postJson = ({ author, ...post }) => ({ ...post, user: { login: author } });

/** The REST routes under `repos/OWNER/NAME/`. A handler gets the body, then each `*`. The server pages a list. */
export const restRoutes = (hub) => ({
  'GET issues': () => hub.items.filter(({ state }) => hub.wants(state)).map(issueJson),
  'GET pulls': () =>
    hub.pulls
      .filter(({ state }) => hub.wants(state))
      .map((pull) => ({
        ...issueJson(pull),
        head: { ref: pull.head, repo: { full_name: `${hub.owner}/${hub.name}` } },
      })),
  'GET commits/*/check-runs': () => ({ total_count: hub.checkRuns.length, check_runs: hub.checkRuns }),
  'GET commits/*/status': () => ({ state: 'pending', statuses: [] }),
  'POST issues': (fields) => issueJson(hub.addIssue(fields)),
  'GET issues/*': (_, number) => issueJson(hub.item(number)),
  'PATCH issues/*': (fields, number) => issueJson(Object.assign(hub.item(number), fields)),
  'GET issues/*/comments': (_, number) => hub.item(number).comments.map(postJson),
  'POST issues/*/comments': ({ body }, number) => postJson(hub.addComment(hub.item(number), body)),
  'POST labels'(label) {
    if (hub.labels.some(({ name }) => name === label.name))
      throw new Refused(422, 'Validation Failed', [{ resource: 'Label', code: 'already_exists', field: 'name' }]);
    hub.labels.push(label);
    return label;
  },
  'POST issues/*/labels'({ labels }, number) {
    const issue = hub.item(number);
    issue.labels = [...new Set([...issue.labels, ...labels])];
    return issueJson(issue).labels;
  },
  'DELETE issues/*/labels/*'(_, number, name) {
    const issue = hub.item(number);
    if (!issue.labels.includes(name)) throw new Refused(404, 'Label does not exist');
    issue.labels = issue.labels.filter((label) => label !== name);
    return issueJson(issue).labels;
  },
  'GET pulls/*'(_, number) {
    const pull = hub.item(number);
    return {
      state: pull.state,
      body: pull.body,
      head: { sha: hub.headOf(pull) },
      base: { ref: pull.base, sha: hub.git('rev-parse', pull.base) },
    };
  },
  'PATCH pulls/*': (fields, number) => issueJson(Object.assign(hub.item(number), fields)),
  'GET pulls/*/files': (_, number) => hub.filesOf(hub.item(number)),
  'GET pulls/*/reviews': (_, number) => hub.item(number).reviews.map(postJson),
  'POST pulls/*/reviews': (review, number) => postJson(hub.addReview(hub.item(number), review)),
  'DELETE git/refs/heads/*': (_, branch) => void hub.git('update-ref', '-d', `refs/heads/${branch}`),
});

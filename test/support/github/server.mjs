/** Serves a hub to gh on a unix socket. */
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { execute } from './graphql.mjs';
import { Hub, Refused } from './hub.mjs';
import { restRoutes } from './rest.mjs';
import { graphqlRoot } from './schema.mjs';

export const TOKEN = 'dummy-token';
export const RATE_LIMITED = { status: 403, message: 'API rate limit exceeded for user ID 1.' };
export const BAD_CREDENTIALS = { status: 401, message: 'Bad credentials' };

export class MockGitHub extends Hub {
  routes = restRoutes(this);
  graphql = graphqlRoot(this);
  /** Each as `{name, host, body}`. A name is "POST issues/1/comments", or "query IssueByNumber". */
  requests = [];
  /** What the mock could not answer. A test must end with none. */
  gaps = [];
  #faults = [];
  #server = http.createServer((request, response) => this.#serve(request, response));

  get writes() {
    return this.requests.map(({ name }) => name).filter((name) => !/^(GET|query) /.test(name));
  }

  /** Fails the requests whose name matches. With `after`, they take effect and only the answer is lost. */
  fail(pattern, { status = 502, message = 'Bad Gateway', errors, times = Infinity, after = false } = {}) {
    this.#faults.push({ pattern, times, after, error: new Refused(status, message, errors) });
  }

  recover() {
    this.#faults = [];
  }

  listen = (socket) => once(this.#server.listen(socket), 'listening');

  close() {
    this.#server.closeAllConnections();
    return once(this.#server.close(), 'close');
  }

  async #serve(request, response) {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const body = JSON.parse((await text(request)) || '{}');
    const path = url.pathname.replace(/^(\/api(\/v3)?)?\//, '').replace(`repos/${this.owner}/${this.name}/`, '');
    const name = path === 'graphql' ? /(query|mutation) ?\w*/.exec(body.query)?.[0] : `${request.method} ${path}`;
    this.requests.push({ name, host: url.host, body });
    this.wants = (state) => ['all', state].includes(url.searchParams.get('state') ?? 'open');
    const fault = this.#faults.find((each) => each.pattern.test(name) && each.times-- > 0);
    let answer;
    try {
      if (!request.headers.authorization) throw new Refused(401, 'Requires authentication');
      if (request.headers.authorization !== `token ${TOKEN}`) throw new Error('gh sent a token that is not the dummy');
      if (fault && !fault.after) throw fault.error;
      answer = path === 'graphql' ? this.#query(body) : this.#page(this.#route(name, body), url, response);
      if (fault) throw fault.error;
    } catch (error) {
      if (!(error instanceof Refused)) this.gaps.push(`${name}: ${error.message}`);
      response.statusCode = error.status ?? 500;
      answer = { message: error.message, errors: error.errors };
    }
    if (answer === undefined) response.statusCode = 204;
    response.setHeader('content-type', 'application/json').end(JSON.stringify(answer));
  }

  #query({ query, variables }) {
    try {
      return { data: execute(this.graphql, query, variables ?? {}) };
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      return { errors: [{ type: error.status === 404 ? 'NOT_FOUND' : 'UNPROCESSABLE', message: error.message }] };
    }
  }

  #route(name, body) {
    for (const [route, handle] of Object.entries(this.routes)) {
      const parts = new RegExp(`^${route.replace(/heads\/\*$/, 'heads/(.+)').replaceAll('*', '([^/]+)')}$`).exec(name);
      if (parts) return handle(body, ...parts.slice(1).map(decodeURIComponent));
    }
    throw new Error('The mock has no such route');
  }

  #page(answer, url, response) {
    if (!Array.isArray(answer)) return answer;
    const page = Number(url.searchParams.get('page') ?? 1);
    const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), this.pageSize);
    url.searchParams.set('page', page + 1);
    if (page * size < answer.length) response.setHeader('link', `<${url}>; rel="next"`);
    return answer.slice((page - 1) * size, page * size);
  }
}

/** Every setting of `harness.yaml` that we read. The parser, the editor's schema and its completions all come from here. */

export interface Kind<T> {
  /** Undefined for a bad value. */
  parse(text: string): T | undefined;
  expected: string;
  /** A list is given to `parse` as one line for each item. */
  isList?: boolean;
  schema: { type: string; enum?: readonly string[]; minimum?: number };
}

export interface Setting<T> {
  key: string;
  kind: Kind<T>;
  fallback: T;
  description: string;
  /** What a bad value counts as, where the fallback would be the unsafe choice. */
  onBadValue?: T;
}

const count = (minimum: number): Kind<number> => ({
  parse: (text) => (/^\d+$/.test(text) && Number(text) >= minimum ? Number(text) : undefined),
  expected: `a whole number from ${minimum}`,
  schema: { type: 'integer', minimum },
});

const share: Kind<number> = {
  parse: (text) => (/^\d*\.?\d+$/.test(text) && Number(text) <= 1 ? Number(text) : undefined),
  expected: 'a number from 0 to 1',
  schema: { type: 'number', minimum: 0 },
};

const oneOf = <T extends string>(...words: T[]): Kind<T> => ({
  parse: (text) => words.find((word) => word === text.toLowerCase()),
  expected: `one of ${words.join(', ')}`,
  schema: { type: 'string', enum: words },
});

const flag = (yes: RegExp): Kind<boolean> => ({
  parse: (text) => (yes.test(text) ? true : /^(0|false|no|off)$/i.test(text) ? false : undefined),
  expected: 'true or false',
  schema: { type: 'boolean' },
});

const switchFlag = flag(/^(1|true|yes|on)$/i);

const text: Kind<string> = { parse: (value) => value, expected: 'text', schema: { type: 'string' } };

const globs: Kind<string[]> = {
  parse: (value) =>
    value
      .split(/\n|,(?![^{]*\})/)
      .map((each) => each.trim())
      .filter(Boolean),
  expected: 'a list of files, folders or globs',
  isList: true,
  schema: { type: 'array' },
};

const setting = <T>(key: string, kind: Kind<T>, fallback: NoInfer<T>, description: string): Setting<T> => ({
  key,
  kind,
  fallback,
  description,
});

/** The most tickets that are built at once. */
export const MOST_PARALLEL = 32;

export const GIT_STRATEGIES = ['branch-per-ticket', 'direct-to-main', 'none'] as const;
export type GitStrategy = (typeof GIT_STRATEGIES)[number];

// prettier-ignore
export const SETTINGS = {
  proof: {
    ...setting('proof', oneOf('required', 'advisory'), 'advisory',
      'With "required", a ticket enters review and done only when every bound criterion is proven.'),
    onBadValue: 'required' as const,
  },
  maxReviewRounds: setting('circuit_breaker.max_review_rounds', count(1), 3,
    'A rejection in the last of these rounds escalates the ticket.'),
  maxTicketMinutes: setting('circuit_breaker.max_ticket_duration_min', count(0), 120,
    'Minutes allowed in progress.'),
  maxReviewMinutes: setting('circuit_breaker.max_review_duration_min', count(0), 240,
    'Minutes allowed in review.'),
  maxBounces: setting('circuit_breaker.max_duration_bounces', count(1), 3,
    'Time-outs since sealing that escalate a ticket.'),
  maxAttempts: setting('circuit_breaker.max_total_attempts', count(1), 9,
    "Time-outs in a ticket's whole life that escalate it."),
  parallel: setting<number | undefined>('circuit_breaker.max_concurrent_worktrees', count(1), undefined,
    'How many tickets agents build at once, each in a worktree of its own. Without it, one.'),
  commandTimeoutSeconds: setting('verification.command_timeout_sec', count(1), 300,
    'Seconds allowed for one bound command.'),
  concurrency: setting('verification.concurrency', count(1), 1,
    'How many checks may run at once. Raise it if they share no port, database or file.'),
  testFiles: setting('verification.test_files', globs, [],
    'The files, folders and globs that hold tests, where the usual names do not fit.'),
  gitStrategy: setting('git_strategy', oneOf(...GIT_STRATEGIES), 'branch-per-ticket',
    'Where work is committed. Under direct-to-main, commits reach the base before anyone has reviewed them.'),
  gitBase: setting('git_default_base', text, 'auto',
    'The branch that tickets start from, or "auto".'),
  commitTemplate: setting('git_commit_template', text, '',
    "The subject of CT2's commits, with {type}, {subject}, {Subject} and {ticket-id}. By default it follows the history."),
  signOff: setting('git_commit_signoff', switchFlag, false,
    "Whether CT2's commits end with a Signed-off-by line in your name."),
  autoMerge: setting('git_auto_merge_on_approval', flag(/^true$/), false,
    'Merge the pull request when its ticket is done.'),
  mergeMethod: setting('git_merge_method', oneOf('squash', 'merge', 'rebase'), 'squash',
    'How a pull request is merged.'),
  shell: setting('verification.shell', text, '',
    'The program that runs checks, gates and set-up, such as bash or pwsh. By default sh, or cmd.exe on Windows.'),
  minDoneSample: setting('scorecard.min_done_sample', count(1), 20,
    'With fewer done tickets than this, Insights says that there is too little data.'),
  minBlockedSample: setting('scorecard.min_blocked_sample', count(1), 5,
    'The same, for the blocked events in the scorecard.'),
  trustTarget: setting('scorecard.trust_ratio_min', share, 0.92,
    "The scorecard's target for done tickets with two approvals."),
  coverageTarget: setting('scorecard.evidence_coverage_min', share, 0.9,
    "The scorecard's target for done tickets with a verifier's record."),
  worktreeSetup: setting('worktree_setup', text, 'auto',
    'The command that makes a fresh checkout ready for checks, or "none". "auto" goes by the lock file.'),
  worktreeFolder: setting('worktree_folder', text, '',
    "Where tickets' worktrees go, from the project. By default, a folder beside the repository."),
  tracePreset: setting('trace_hygiene.preset', oneOf('clean', 'legacy-branded'), 'clean',
    'With "clean", branches and pull requests show no trace of CT2.'),
  branchNaming: setting('trace_hygiene.branch_naming', oneOf('title-slug', 'ticket-id', 'custom'), 'title-slug',
    'Picks the branch pattern when none is given.'),
  branchPattern: setting('trace_hygiene.branch_prefix_pattern', text, '',
    'The whole branch name, with {type}, {title-slug}, {ticket-id} and {ticket-stem}.'),
  ticketLink: setting('trace_hygiene.pr_body_ticket_link', oneOf('hidden-html', 'visible', 'none'), 'hidden-html',
    'Whether a pull request carries a hidden marker with its ticket id.'),
  prClosesIssue: setting('github_integration.pr_closes_issue', switchFlag, true,
    "Whether a pull request closes its ticket's issue."),
  publishProof: setting('github_integration.publish_proof', switchFlag, false, "Whether a pull request's description shows the ticket's proof, and carries its record."),
  reviewPublication: setting('review_publication.mode', oneOf('pr-and-sidecar', 'sidecar-only'), 'sidecar-only',
    'Whether reviews and their outcome are posted to the pull request.'),
  inlineComments: setting('review_publication.inline_comments', switchFlag, true,
    'Whether a finding is also posted on its line of the diff.'),
  approvalApproves: setting('review_publication.approval_maps_to_pr_review', switchFlag, true,
    'Whether two approvals approve the pull request, or only comment on it.'),
  reviewFallback: {
    ...setting('review_publication.fallback_when_gh_unavailable', oneOf('sidecar-only', 'fail'), 'sidecar-only',
      'With "fail", a pr-* command exits 1 when gh fails.'),
    onBadValue: 'fail' as const,
  },
  githubEnabled: setting('github_integration.enabled', switchFlag, false,
    'Whether tickets are mirrored to GitHub issues.'),
  issueMirror: {
    ...setting('github_integration.issue_mirror', oneOf('pr-and-issue', 'off'), 'pr-and-issue',
      'With "off", no ticket is mirrored.'),
    onBadValue: 'off' as const,
  },
  issueLabelPrefix: setting('github_integration.issue_labels_prefix', text, 'ct2/',
    "An issue's label is this and its ticket's state."),
  issueOnSeal: setting('github_integration.issue_create_on_seal', switchFlag, true,
    'Whether a sealed ticket with no issue gets one.'),
  issueFallback: {
    ...setting('github_integration.fallback_mode', oneOf('queue', 'skip', 'fail'), 'queue',
      'What becomes of an issue update when gh fails: kept for the next time, dropped, or kept with exit 1.'),
    onBadValue: 'fail' as const,
  },
};

# A ticket enters review, and done, only when every bound criterion is proven on its code.
proof: required

circuit_breaker:
  max_review_rounds: 3
  max_ticket_duration_min: 120
  max_review_duration_min: 240
  max_duration_bounces: 3
  max_total_attempts: 9

verification:
  command_timeout_sec: 300

git_strategy: branch-per-ticket # or direct-to-main, or none
git_default_base: auto
git_auto_merge_on_approval: false
git_merge_method: squash

trace_hygiene:
  preset: clean
  branch_naming: title-slug
  branch_prefix_pattern: "{type}/{title-slug}"
  pr_body_ticket_link: hidden-html

# When enabled, each sealed ticket is posted as a GitHub issue and kept up to date there.
github_integration:
  enabled: false
  pr_closes_issue: true

review_publication:
  mode: sidecar-only # pr-and-sidecar also posts reviews to the pull request

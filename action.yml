name: Verify a CT2 proof
description: Finds the proof that a pull request carries, runs its trials again, and writes a job summary.

inputs:
  require:
    description: The least level that passes, "checked" or "proven". With one, a pull request that has no proof fails.
    default: ''
  token:
    description: Reads the pull request's description. The checks do not get it in their environment.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Build CT2
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --ignore-scripts --no-audit --no-fund && npm run build
    - name: Verify the proof
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        REQUIRE: ${{ inputs.require }}
      run: node "$GITHUB_ACTION_PATH/dist/bin/ct2" proof verify --pull-request ${REQUIRE:+--require "$REQUIRE"}

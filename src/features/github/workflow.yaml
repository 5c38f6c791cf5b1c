# Runs the proof that a pull request carries again, and writes what it finds in the job's summary.
name: Proof

on:
  pull_request:
    # The record is put in the description just after each push, which is an edit.
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read
  pull-requests: read

concurrency:
  group: proof-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  proof:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # The repository on GitHub that holds CT2, as OWNER/NAME, and the tag or commit to use.
      # It must be public. Write both values here if pull requests come from forks, which may get no variables.
      CT2_REPOSITORY: ${{ vars.CT2_REPOSITORY }}
      CT2_REF: ${{ vars.CT2_REF }}
    steps:
      - if: env.CT2_REPOSITORY == ''
        run: |
          echo '::error::Set the repository variable CT2_REPOSITORY to the OWNER/NAME of CT2 on GitHub, and CT2_REF to its tag. A pull request from a fork may get no variables, so for those write both values into this workflow.'
          exit 1
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          submodules: recursive
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ env.CT2_REPOSITORY }}
          ref: ${{ env.CT2_REF }}
          path: .ct2-action
          persist-credentials: false
      # Install here whatever your checks need that the runner lacks, as in your test workflow.
      - uses: ./.ct2-action

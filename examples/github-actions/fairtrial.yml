# Fails a pull request that makes the agent significantly worse, and comments with the report.
# Copy this to .github/workflows/. It expects:
#   - fairtrial.yaml and evals/suite.yaml in your repository;
#   - the secret MODEL_API_KEY, which fairtrial.yaml names as `key_env`;
#   - the variables FAIRTRIAL_REPOSITORY (owner/name) and FAIRTRIAL_REF (a tag or commit) to build fairtrial from.
name: fairtrial

on:
  pull_request:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: fairtrial-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  compare:
    # A fork's pull request gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: before
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          path: after
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.FAIRTRIAL_REPOSITORY }}
          ref: ${{ vars.FAIRTRIAL_REF }}
          path: fairtrial
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: fairtrial/go.mod
          cache-dependency-path: fairtrial/go.sum
      - name: Install fairtrial
        run: make -C fairtrial install

      # Both sides run the same tasks, since compare pairs only those that are unchanged.
      # Exit 3 means that too much was unscored: a server's trouble, not a regression.
      - name: Run both sides
        env:
          MODEL_API_KEY: ${{ secrets.MODEL_API_KEY }}
        run: |
          for side in before after; do
            fairtrial run after/evals/suite.yaml -c "$side/fairtrial.yaml" --repeats 3 --max-unscored 0.05 --out "runs/$side.db"
          done

      - name: Write the reports
        id: reports
        if: ${{ !cancelled() && hashFiles('runs/after.db') != '' }}
        run: |
          fairtrial report runs/after.db --format html > runs/report.html
          fairtrial report runs/after.db --format junit > runs/junit.xml
          fairtrial report runs/after.db --format markdown > runs/comment.md
          cat runs/comment.md >> "$GITHUB_STEP_SUMMARY"

      - name: Fail on a significant regression
        run: fairtrial compare runs/before.db runs/after.db

      - name: Comment
        if: ${{ !cancelled() && steps.reports.outcome == 'success' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        run: gh pr comment "$PULL_REQUEST" --body-file runs/comment.md --edit-last --create-if-none

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: fairtrial
          path: runs/

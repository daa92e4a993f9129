name: Leaderboard

# Plugins are strangers' code. Only `deploy` can write anything: it runs none of that code, and never runs
# for a pull request. No job uses a secret.
on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: leaderboard-${{ github.ref }}
  cancel-in-progress: true

env:
  VCBENCH_DATA: ${{ github.workspace }}/.data

jobs:
  fetch:  # once, so that all shards see the same data sets
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install .
      - uses: actions/cache@v4
        with:
          path: .data
          key: data-${{ github.run_id }}
          restore-keys: data-
      - name: Fetch what can be fetched
        run: |
          mkdir -p .data && touch .data/keep
          for name in pubfig osr zappos-1; do
            vcbench fetch "$name" || echo "::warning::$name could not be fetched; its committed scores stand."
          done

  shard:
    needs: fetch
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/cache/restore@v4
        with:
          path: .data
          key: data-${{ github.run_id }}
      - run: pip install . && pip install -r leaderboard/plugins.txt
      - name: Run one shard (a failed job is shown on the page, and stops nothing)
        run: vcbench compare --all --timeout 600 --shard ${{ matrix.shard }}/4 --out shard || test $? -eq 1
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard/results.sqlite
          retention-days: 1

  report:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install .
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Put the tables in the job summary
        run: vcbench report shards/* leaderboard --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Write the page, and fail if a score fell
        run: vcbench report shards/* leaderboard --out site --baseline leaderboard
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  deploy:
    if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
    needs: report
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4

name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  run:
    name: ${{ matrix.command }}
    runs-on: ubuntu-latest
    timeout-minutes: 300
    strategy:
      fail-fast: false
      matrix:
        command: >-
          ${{ fromJSON(contains(fromJSON('["push", "pull_request"]'), github.event_name)
          && '[".ci/run lint", ".ci/run 0.10.1.1", ".ci/run 0.11.0", ".ci/run 0.13.0",
          ".ci/run 0.23.0", ".ci/run 0.35.0", ".ci/run cpu-0.13.0", ".ci/run ascend-0.13.0",
          ".ci/run ascend-0.23.0", ".ci/run kunlun-0.11.1"]' || '["make matrix", "make drift VLLM=newest"]') }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # results are recorded with the last commit that touched the code
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Make room for vLLM's environments
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /opt/ghc
      - name: Let the test of several nodes make its network namespaces
        run: sudo sysctl --ignore kernel.apparmor_restrict_unprivileged_userns=0
      - run: ${{ matrix.command }}
      - name: Fail if a result has changed
        run: git diff --exit-code -I measured_at -I digest
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs-${{ strategy.job-index }}
          path: ~/.cache/eagle-patch/matrix
          if-no-files-found: ignore

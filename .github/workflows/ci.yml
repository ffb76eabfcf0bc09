name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # .ci/run installs Debian's Chromium, which Ubuntu has only as a snap.
    container:
      image: node:20-bookworm
      options: --init # or a killed orphan stays a zombie
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the upgrade flows build the released commits
      # The tests fetch code-server and PowerShell with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: npm install --global npm@11
      - run: .ci/run
      - run: npm run test:extended
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: test-results
          path: test-results/

  # The integration tests and the flows rest on Linux, so these systems get the build and a real install.
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npm run check
      # Their cases are written with POSIX paths.
      - if: runner.os != 'Windows'
        run: npm run test:unit

      - name: Install VS Code
        if: runner.os == 'macOS'
        run: brew install --cask visual-studio-code
      - name: Install VS Code
        if: runner.os == 'Windows'
        run: |
          choco install vscode --yes --no-progress
          echo 'C:\Program Files\Microsoft VS Code\bin' >> "$GITHUB_PATH"

      - run: npm install --global "./$(npm pack --silent)"
      - name: Run the installed command
        # PowerShell goes through npm's and the editor's shims, as a Windows user does.
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          Set-Location $env:RUNNER_TEMP
          ai-workspace doctor
          ai-workspace sessions --all --json
          ai-workspace install
          if ((code --list-extensions) -notcontains 'ai-workspace.ai-workspace') { exit 1 }

# Tests the host on each system and builds its download. A tag such as v1.0.0 also drafts a release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUST: "1.95.0"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install "$RUST" --profile minimal
          rustup default "$RUST"
      - name: Run the tests that apply on every system
        run: cargo test --locked --package host --lib --test any_system
        env:
          MATCHBOX_RESULTS: ${{ github.workspace }}/target/results
      - name: Run the tests that need Linux
        if: runner.os == 'Linux'
        run: cargo test --locked --workspace
      # In Debian 12, so that the program does not need this runner's newer C library.
      - name: Build the download for Linux, and play from it
        if: runner.os == 'Linux'
        run: docker run --rm --volume "$PWD:/matchbox" "rust:$RUST-bookworm" /matchbox/.ci/archive
      - name: Build the download, and play from it
        if: runner.os != 'Linux'
        run: .ci/archive
      - uses: actions/upload-artifact@v6
        with:
          name: download-${{ matrix.runner }}
          path: target/dist/
          if-no-files-found: error
      - uses: actions/upload-artifact@v6
        with:
          name: results-${{ matrix.runner }}
          path: target/results/
          if-no-files-found: error

  compare:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: results-*
      - name: Seeded results are the same on every system
        run: diff --recursive --from-file=results-ubuntu-24.04 results-*

  draft:
    if: github.ref_type == 'tag'
    needs: compare
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: download-*
          merge-multiple: true
      - name: Draft the release
        run: |
          sha256sum matchbox-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes matchbox-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}

name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: scripts/test

  # Tests that need a program which these systems lack show as ignored.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    # Direct3D's shader compiler takes up to 20 s for each kernel.
    timeout-minutes: 240
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: cargo run --locked -- devices
      - run: cargo test --locked --no-fail-fast
      # The unit tests that need an adapter.
      - run: cargo test --locked --lib -- --ignored

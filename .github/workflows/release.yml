# Builds the program and the Python wheel for each system. For a tag such as v0.2.0, it drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64, linux: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, name: linux-aarch64, linux: aarch64-unknown-linux-gnu }
          - { os: macos-15, name: macos-arm64 }
          - { os: macos-15-intel, name: macos-x86_64 }
          - { os: windows-latest, name: windows-x86_64, extension: .exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      NAME: cellwright-${{ matrix.name }}
      PROGRAM: target/${{ matrix.linux }}/release/cellwright${{ matrix.extension }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup default 1.95
      - if: ${{ !matrix.linux }}
        run: cargo build --locked --release --config profile.release.strip=true
      # Zig links against an old glibc, so that the program runs on older systems than the runner.
      - if: matrix.linux
        run: |
          pip install cargo-zigbuild
          cargo zigbuild --locked --release --config profile.release.strip=true --target ${{ matrix.linux }}.2.28
      - name: Try and pack the program
        run: |
          "$PROGRAM" identify glider | grep xq4_153
          mkdir dist "$NAME"
          cp -R "$PROGRAM" README.md LICENSE-* docs "$NAME"
          python -m tarfile --create "dist/$NAME.tar.gz" "$NAME"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --release --manifest-path python/Cargo.toml --target-dir target/wheel --out wheels
      - name: Try the wheel
        run: |
          pip install wheels/*.whl
          python -c "import cellwright; assert cellwright.step([[0] * 3, [1] * 3, [0] * 3]).tolist() == [[0, 1, 0]] * 3"
          python -m cellwright identify glider | grep xq4_153
          cp wheels/*.whl dist
      - if: matrix.name == 'linux-x86_64'
        run: |
          pip install maturin
          maturin sdist --manifest-path python/Cargo.toml --out dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

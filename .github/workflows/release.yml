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
        # A program that is built on an older Linux also runs on the newer ones.
        include:
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: ubuntu-22.04-arm, name: linux-aarch64 }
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
      PROGRAM: target/release/cellwright${{ matrix.extension }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup default 1.95
      - name: Build and try the program
        run: |
          cargo build --locked --release --config profile.release.strip=true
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
      - uses: actions/upload-artifact@v4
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
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

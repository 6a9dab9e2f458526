name: Test and freeze

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
        python: ["3.11", "3.13", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - run: python dev.py test
      - run: python dev.py test -m thorough
      - run: python dev.py check
        if: runner.os == 'Linux' && matrix.python == '3.11'

  freeze:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux build needs a C library as new as its builder's, so that is Debian 12's.
          - os: ubuntu-24.04
            container: python:3.11-bookworm
          - os: windows-latest
          - os: macos-latest
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        if: ${{ !matrix.container }}
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: python dev.py freeze
      - run: python dev.py verify
      - uses: actions/upload-artifact@v4
        with:
          name: mlgui-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.zip
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, freeze]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: mlgui-*
          path: archives
          merge-multiple: true
      - name: Check that there are three archives of the tagged version
        run: test "$(find archives -name "mlgui-${TAG#v}-*" | wc -l)" -eq 3
      - name: Attach them to the release
        run: |
          gh release view "$TAG" || gh release create "$TAG" --verify-tag --generate-notes
          gh release upload "$TAG" archives/* --clobber

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: scripts/pins/*.txt
      - if: runner.os == 'Linux'
        run: bash .ci/run
      - if: runner.os == 'Linux' && matrix.python == '3.13'
        run: .environment/bin/python -m scripts.wheels 3.12 3.13 3.14
      - if: runner.os != 'Linux'
        run: python -m scripts.test -q

  freeze:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m scripts.freeze
      - name: Convert a folder with two workers
        run: |
          mkdir photos && cp resources/icons/app.png photos/a.png && cp resources/icons/app.png photos/b.png
          dist/tfrecord-studio/tfrecord-studio build images photos -o records --workers 2 --shards 2
          dist/tfrecord-studio/tfrecord-studio info records
      # Packed first, because an artifact keeps neither links nor the right to execute.
      - run: tar -czf tfrecord-studio.tar.gz -C dist tfrecord-studio
      - uses: actions/upload-artifact@v4
        with:
          name: tfrecord-studio-${{ runner.os }}
          path: tfrecord-studio.tar.gz

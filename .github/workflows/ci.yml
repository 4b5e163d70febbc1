name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm]
        debian: [12, 13]  # avr-gcc 5.4 and 14.2
    runs-on: ${{ matrix.os }}
    container: debian:${{ matrix.debian }}
    timeout-minutes: 20
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: .ci/run --without-shared

  # The only place where the ESP32 sketch meets its real toolchain.
  platformio:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install platformio==6.2.0 .
      - run: pio run -d firmware/uno
      - run: pio run -d firmware/esp32
      - run: rig build pixelroot --board

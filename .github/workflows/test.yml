name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  k3s:
    name: Kubernetes ${{ matrix.kubernetes }} on k3s
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        kubernetes: ["1.34.3", "1.29.4"]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Earlier releases are built from the history.
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - uses: mamba-org/setup-micromamba@v2 # For helm and kubectl.
      - run: mvn -B verify -Drbacapply.cluster=k3s -Drbacapply.kubernetes.version=${{ matrix.kubernetes }}

  # The whole check. Restarts, webhooks and the comparison with the in-memory cluster need a bare API server.
  conda:
    name: kube-apiserver from conda-forge, Java ${{ matrix.java }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        java: ["17", "25"]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Earlier releases are built from the history.
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  k3s:
    name: k3s
    runs-on: ubuntu-latest
    timeout-minutes: 30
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
      - run: mvn -B verify -Drbacapply.cluster=k3s
      # As in .ci/run, the oldest server gets the contract suite.
      - run: >
          mvn -B -Dquick -Drbacapply.cluster=k3s -Drbacapply.kubernetes.version=1.29.4
          -pl rbac-apply-testkit -am test -Dtest=RealClusterContractTest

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

name: Bartizan
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  security-events: write

jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: OWNER/bartizan@COMMIT
        with:
          baseline: .bartizan-baseline.json
          exclude: |
            test/fixtures/
            *.min.js

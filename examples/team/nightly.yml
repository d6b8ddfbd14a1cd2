# A GitHub Actions workflow. Copy it to .github/workflows/ in the workspace's repository.
# It needs a [remote] in pseo.toml, and the variable and secrets that are named below.
name: Nightly articles

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  articles:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    env:
      AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
      AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
      AWS_DEFAULT_REGION: us-east-1
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install pseo
        # PSEO_SOURCE is where pip finds it, such as git+https://example.com/pseo.git@v0.2.0.
        env:
          PSEO_SOURCE: ${{ vars.PSEO_SOURCE }}
        run: pip install "pseo[s3] @ $PSEO_SOURCE"
      - name: Reach the remote
        id: remote
        run: pseo sync
      - name: Build
        # It spends at most budget.run_usd. Without --yes, a mass rewrite waits for a person.
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: pseo build
      - name: Publish what people have approved
        # An article that failed its check must not hold the others back.
        if: ${{ !cancelled() && steps.remote.outcome == 'success' }}
        env:
          WORDPRESS_APP_PASSWORD: ${{ secrets.WORDPRESS_APP_PASSWORD }}
        run: pseo publish --status ready --limit 5 --to live --yes

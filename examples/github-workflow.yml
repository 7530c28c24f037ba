# Copy this to .github/workflows/rolecall.yml, and set the variable ROLECALL_REPOSITORY to OWNER/NAME of a copy of rolecall.
name: rolecall

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The folder is hidden, so that its examples are not checked with your code.
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.ROLECALL_REPOSITORY }}
          path: .rolecall-action
          persist-credentials: false
      - id: rolecall
        uses: ./.rolecall-action
        with:
          paths: .
          args: --fail-on error
          # For a private registry, give this step a token under env, such as TF_TOKEN_app_terraform_io.
          # Whoever can open a pull request can read the cache, so turn this off for private modules in a public repository.
          fetch-modules: true
      # This step needs code scanning. Annotations and the summary do not.
      - if: ${{ !cancelled() && steps.rolecall.outputs.sarif != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.rolecall.outputs.sarif }}

name: rolecall
description: Find the IAM failures of Terraform, OpenTofu and CloudFormation deployments before the apply.
branding:
  icon: shield
  color: blue

inputs:
  paths:
    description: The folders and files to check, one a line. Folders are searched to any depth.
    default: "."
  args:
    description: Further arguments for `rolecall check`, such as `--fail-on warning`. Quote one that has a space.
    default: ""
  fetch-modules:
    description: Whether to download remote modules, and cache them for up to a week. A private registry needs its TF_TOKEN_ variable.
    default: "true"

outputs:
  sarif:
    description: The path of a SARIF report.
    value: ${{ steps.check.outputs.sarif }}
  markdown:
    description: The path of a Markdown report, which is also the job's summary.
    value: ${{ steps.check.outputs.markdown }}
  html:
    description: The path of an HTML report.
    value: ${{ steps.check.outputs.html }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build rolecall
      shell: bash
      run: GOBIN="$RUNNER_TEMP/rolecall-bin" GOWORK=off CGO_ENABLED=0 go -C "$GITHUB_ACTION_PATH" install ./cmd/rolecall
    # The week is in the key, so that a constraint or a branch is looked up again.
    - id: week
      if: inputs.fetch-modules == 'true'
      shell: bash
      run: date -u +week=%G-%V >>"$GITHUB_OUTPUT"
    - id: cache
      if: inputs.fetch-modules == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/rolecall-cache
        key: rolecall-${{ steps.week.outputs.week }}-${{ hashFiles('**/*.tf', '**/*.tofu', '**/*.hcl') }}
        restore-keys: rolecall-${{ steps.week.outputs.week }}-
    - name: Check
      id: check
      shell: bash
      # Inputs go through the environment, so that the shell never reads them as code.
      env:
        ROLECALL_PATHS: ${{ inputs.paths }}
        ROLECALL_ARGS: ${{ inputs.args }}
        ROLECALL_FETCH_MODULES: ${{ inputs.fetch-modules }}
        ROLECALL_CACHE: ${{ runner.temp }}/rolecall-cache
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/rolecall-XXXXXX")
        words=(--recursive --format github)
        if [ "${ROLECALL_FETCH_MODULES:-true}" = true ]; then words+=(--fetch-modules); fi
        for report in sarif=rolecall.sarif markdown=rolecall.md html=rolecall.html; do
          output="${report%=*}=$reports/${report#*=}"
          words+=(--output "$output")
          echo "$output" >>"$GITHUB_OUTPUT"
        done
        # xargs splits at spaces and heeds quotes, but expands nothing.
        args=$(xargs printf '%s\n' <<<"$ROLECALL_ARGS")
        while read -r word; do
          if [ -n "$word" ]; then words+=("$word"); fi
        done <<<"$args"$'\n--\n'"$ROLECALL_PATHS"

        status=0
        "$RUNNER_TEMP/rolecall-bin/rolecall" check "${words[@]}" || status=$?
        if [ -f "$reports/rolecall.md" ]; then cat "$reports/rolecall.md" >>"$GITHUB_STEP_SUMMARY"; fi
        exit "$status"
    # Findings fail the step above, and the modules are worth keeping then too.
    - if: ${{ !cancelled() && inputs.fetch-modules == 'true' && steps.cache.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/rolecall-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}

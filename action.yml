name: reviewtest
description: Test an AI code reviewer on diffs with known defects, and fail on a proven regression.
branding:
  icon: check-square
  color: green

inputs:
  dir:
    description: The suite's folder, which holds reviewtest.yaml.
    default: .
  reviewer:
    description: The reviewer's name, where there are several.
    default: ""
  args:
    description: More arguments for reviewtest run, such as --fresh --max-cost 5. They are split at white space, with no quoting.
    default: ""
  shard:
    description: Run only part i/n of the first pass. A later job with merge gives the verdict.
    default: ""
  merge:
    description: With true, finish the run from the logs of this workflow run's shards.
    default: "false"
  comment:
    description: With false, leave the pull request without a comment.
    default: "true"
  token:
    description: The token to comment with. The reviewer is not given it.
    default: ${{ github.token }}
  binary:
    description: An installed reviewtest to use. By default it is built from the action's own source.
    default: ""

outputs:
  verdict:
    description: pass, fail or inconclusive, or error if nothing was run.
    value: ${{ steps.run.outputs.verdict }}
  report:
    description: The folder with report.html, report.json, junit.xml and summary.md.
    value: ${{ steps.prepare.outputs.report }}

# Inputs and outputs reach the scripts through env alone, so none is read as code.
runs:
  using: composite
  steps:
    - id: prepare
      name: Check the inputs
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/prepare.sh"
      env:
        RT_DIR: ${{ inputs.dir }}
        RT_REVIEWER: ${{ inputs.reviewer }}
        RT_SHARD: ${{ inputs.shard }}
        RT_MERGE: ${{ inputs.merge }}
        RT_COMMENT: ${{ inputs.comment }}
        RT_BINARY: ${{ inputs.binary }}

    - id: binary
      name: Restore the binary
      if: inputs.binary == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.binary }}
        key: ${{ steps.prepare.outputs.binary-key }}

    - name: Set up Go
      if: steps.prepare.outputs.go == 'missing' && steps.binary.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: false

    - name: Build the binary
      if: inputs.binary == '' && steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RT_BINARY" ./cmd/reviewtest
      env:
        RT_BINARY: ${{ steps.prepare.outputs.binary }}
        CGO_ENABLED: "0"
        GOTOOLCHAIN: auto
        GOWORK: "off"

    - name: Save the binary
      if: inputs.binary == '' && steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.binary }}
        key: ${{ steps.prepare.outputs.binary-key }}

    # A key cannot be written twice, so each run has its own and takes the newest
    # with its prefix: from its branch, or else from the default branch.
    - name: Restore answers and run history
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.state }}
        key: ${{ steps.prepare.outputs.state-key }}
        restore-keys: |
          ${{ steps.prepare.outputs.name }}-${{ steps.prepare.outputs.part }}-
          ${{ steps.prepare.outputs.name }}-all-

    - name: Download the shards' logs
      if: inputs.merge == 'true'
      uses: actions/download-artifact@v7
      with:
        pattern: ${{ steps.prepare.outputs.name }}-log-shard*
        path: ${{ steps.prepare.outputs.work }}/shards

    # This step succeeds whatever the verdict, so that the next ones run.
    - id: run
      name: Run reviewtest
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
      env:
        RT_DIR: ${{ inputs.dir }}
        RT_REVIEWER: ${{ inputs.reviewer }}
        RT_ARGS: ${{ inputs.args }}
        RT_SHARD: ${{ inputs.shard }}
        RT_MERGE: ${{ inputs.merge }}
        RT_BINARY: ${{ steps.prepare.outputs.binary }}
        RT_NAME: ${{ steps.prepare.outputs.name }}
        RT_WORK: ${{ steps.prepare.outputs.work }}

    # The answers of a cancelled run are paid for too.
    - name: Save answers and run history
      if: always() && steps.prepare.outcome == 'success' && steps.run.outputs.verdict != 'error'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.state }}
        key: ${{ steps.prepare.outputs.state-key }}

    # A full store of artifacts must not cost the verdict.
    - name: Upload the log
      continue-on-error: true
      if: steps.run.outputs.verdict != 'error'
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.prepare.outputs.name }}-log-${{ steps.prepare.outputs.part }}
        path: ${{ steps.prepare.outputs.work }}/log
        overwrite: true

    - id: report
      name: Upload the report
      continue-on-error: true
      if: steps.run.outputs.verdict != 'error' && inputs.shard == ''
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.prepare.outputs.name }}-report
        path: ${{ steps.prepare.outputs.report }}
        overwrite: true

    - name: Write the summary and the comment
      if: ${{ !cancelled() && steps.run.outcome == 'success' }}
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/publish.sh"
      env:
        RT_COMMENT: ${{ inputs.comment }}
        RT_SHARD: ${{ inputs.shard }}
        RT_TOKEN: ${{ inputs.token }}
        RT_NAME: ${{ steps.prepare.outputs.name }}
        RT_WORK: ${{ steps.prepare.outputs.work }}
        RT_REPORT_URL: ${{ steps.report.outputs.artifact-url }}

    - name: Give the verdict
      shell: bash
      run: exit "$RT_CODE"
      env:
        RT_CODE: ${{ steps.run.outputs.code }}

name: Bartizan
description: Finds prompt injection in a repository's files, skills and MCP settings.
branding:
  icon: shield
  color: gray-dark

inputs:
  command:
    description: "`scan` for files, or `audit` for the project's MCP settings and skills."
    default: scan
  paths:
    description: Files and folders to scan, one a line.
    default: "."
  exclude:
    description: Patterns to leave out, one a line, written as in .gitignore.
    default: ""
  baseline:
    description: A file made by `--write-baseline`. Its findings do not fail the job.
    default: ""
  policy:
    description: default, strict, permissive, or a policy file.
    default: ""
  encoding:
    description: The encoding of text that has no byte order mark and declares no charset.
    default: ""
  fail-on:
    description: review, block or never. A file that could not be read always fails the job.
    default: review
  upload-sarif:
    description: "Whether to send the findings to code scanning, which needs `security-events: write`."
    default: "true"

outputs:
  sarif-file:
    description: The path of the SARIF log.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - name: Build Bartizan
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/bartizan.js" --version
    - id: check
      name: Check the repository
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
      # Inputs travel as variables, so that none is ever read as shell code.
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_ENCODING: ${{ inputs.encoding }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
    - name: Upload the findings
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: bartizan-${{ inputs.command }}

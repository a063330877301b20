name: sixgate
description: Test a DeepSeek Harness plugin on the real DSH in a sandbox, and audit its code.
branding:
  icon: check-square
  color: blue

inputs:
  plugin:
    description: What to test, one a line. Each is a folder, a tarball, an npm name or a git URL.
    default: .
  dsh:
    description: DSH versions to test on, separated by spaces, commas or lines. Empty means sixgate's default.
    default: ""
  test-args:
    description: More options for `sixgate test`, such as `--build`. Quotes group words; nothing is expanded.
    default: ""
  audit:
    description: Whether to run `sixgate audit` too.
    default: "true"
  fail-on:
    description: Fail if the audit has a finding this severe, `notice` or `review`. By default none fails the step.
    default: ""

outputs:
  result:
    description: The test's result, which is pass, fail, untested or error. A failed check makes it fail.
    value: ${{ steps.run.outputs.result }}
  results:
    description: A folder with the saved reports, index.html and junit.xml.
    value: ${{ steps.run.outputs.results }}
  sixgate:
    description: The path of the sixgate program, for later steps.
    value: ${{ steps.prepare.outputs.home }}/venv/bin/sixgate

runs:
  using: composite
  steps:
    - id: prepare
      name: Prepare the runner for the sandbox
      shell: bash
      env:
        INPUT_DSH: ${{ inputs.dsh }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/prepare.sh"

    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.home }}/cache
        key: ${{ steps.prepare.outputs.cache-key }}

    # -I keeps the workspace's files, which may be a stranger's, off Python's import path.
    - id: install
      name: Install sixgate
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        VENV: ${{ steps.prepare.outputs.home }}/venv
        PIP_CACHE_DIR: ${{ steps.prepare.outputs.home }}/cache/pip
      run: |
        "$PYTHON" -I -m venv "$VENV"
        "$VENV/bin/python" -I -m pip install --quiet --disable-pip-version-check "${GITHUB_ACTION_PATH}[browser]"

    - id: run
      name: Test and audit
      shell: bash
      env:
        VENV: ${{ steps.prepare.outputs.home }}/venv
        SIXGATE_CACHE: ${{ steps.prepare.outputs.home }}/cache/sixgate
        INPUT_PLUGIN: ${{ inputs.plugin }}
        INPUT_DSH: ${{ inputs.dsh }}
        INPUT_TEST_ARGS: ${{ inputs.test-args }}
        INPUT_AUDIT: ${{ inputs.audit }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
      run: exec "$VENV/bin/python" -I "$GITHUB_ACTION_PATH/.github/action/run.py"

    # A key is saved only once, so wait for a run that got as far as a verdict.
    - if: >-
        !cancelled() && steps.cache.outputs.cache-hit != 'true' &&
        (steps.run.outputs.result == 'pass' || steps.run.outputs.result == 'fail')
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.home }}/cache
        key: ${{ steps.prepare.outputs.cache-key }}

    - id: explain
      name: Say that nothing was tested
      if: failure() && steps.run.outputs.result == ''
      shell: bash
      run: |
        printf '## sixgate\n\nNothing was tested, because sixgate could not be set up. The log says why.\n' \
          >>"$GITHUB_STEP_SUMMARY"

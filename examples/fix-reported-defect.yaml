kind: playbook
name: fix-reported-defect
title: Reproduce and fix a reported defect
description: |
  Take a report of something broken to a tested fix, or back to its reporter with questions.

  Use it in a Git repository whose tests run with `pytest`. Change nothing until the fault has been seen to happen.
categories: [Engineering]
steps:
  - id: read-report
    type: text
    label: Read the report
    content: |
      Note what was **expected**, what **happened**, and on which version.

      Then follow the reporter's steps exactly.
  - id: reproduced
    type: conditional
    label: Reproduced?
    condition: You saw the same fault yourself.
    onFalse: ask-reporter
  - id: write-test
    type: text
    label: Pin it with a test
    content: Write the smallest test that fails because of this fault. Report its name.
  - id: mend
    type: text
    label: Mend the cause
    content: Change the code where the fault begins, not where it shows. Leave the test as it is.
  - id: run-tests
    type: code
    label: Run the tests
    language: bash
    content: |
      # Whatever failed last time goes first
      python -m pytest --failed-first -q
      echo "exit status: $?"
  - id: passing
    type: conditional
    label: All passing?
    condition: The exit status was 0.
    onFalse: mend
  - id: propose
    type: text
    label: Propose the fix
    content: Open a pull request that names the cause and the new test. Report its address.
    next: $end
  - id: ask-reporter
    type: text
    label: Ask the reporter
    content: Say what you tried, and ask for the version, the exact input and any logs.

name: revise-tagline
title: Revise a tagline
description: >-
  A model writes a tagline and a person accepts it or says what to change, up to three times. If no version is
  accepted, the editors are told.
categories: [Writing, Approvals]
inputSchema:
  type: object
  required: [product]
  additionalProperties: false
  properties:
    product: {type: string, title: What is it for?, examples: [A kettle that boils one cup in ten seconds]}
outcomes: [accepted, escalated]
start: revise
nodes:
  - id: revise
    type: loop
    label: Write and review
    input: {tagline: null, feedback: null}
    maxIterations: 3
    while: {expr: not result.accepted}
    body:
      start: write
      nodes:
        - id: write
          type: agent-request
          label: Write a tagline
          maxSteps: 1
          prompt: Write one tagline of at most eight words. If there is feedback, revise the last tagline to meet it.
          input:
            product: {expr: input.product}
            lastTagline: {expr: carry.tagline}
            feedback: {expr: carry.feedback}
        - id: gate
          type: approval
          label: Review it
          input:
            title: {template: "Use “{{ nodes.write.output.reply }}”?"}
            details: Decline with a comment to ask for another version.
        - id: verdict
          type: end
          label: Verdict
          input:
            tagline: {expr: nodes.write.output.reply}
            accepted: {expr: nodes.gate.output.approved}
            feedback: {expr: nodes.gate.output.comment}
      connections:
        - {from: write, to: gate}
        - {from: gate, route: approved, to: verdict}
        - {from: gate, route: declined, to: verdict}

  - {id: accepted, type: end, label: Accepted, input: {tagline: {expr: nodes.revise.output.final.tagline}}}

  - id: escalate
    type: escalation
    label: No tagline was accepted
    to: [editor, admin]
    input: {expr: nodes.revise.output.final}

  - {id: escalated, type: end, label: Escalated, outcome: escalated, input: {tagline: null}}
connections:
  - {from: revise, route: done, to: accepted}
  - {from: revise, route: exhausted, to: escalate}
  - {from: escalate, to: escalated}

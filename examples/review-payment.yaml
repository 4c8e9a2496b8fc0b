name: review-payment
title: Review a payment
description: >-
  Decides whether a payment may be made. Small ones are cleared at once; a person has two days to decide on the rest.
categories: [Finance, Approvals]
inputSchema:
  type: object
  required: [payee, amount, reason]
  additionalProperties: false
  properties:
    payee: {type: string, title: Payee, examples: [Example Supplies]}
    amount: {type: number, exclusiveMinimum: 0, title: Amount in dollars, examples: [480]}
    reason: {type: string, title: Reason, examples: [Invoice 1042]}
outcomes: [cleared, refused]
start: small
nodes:
  - {id: small, type: condition, label: "Under $100?", when: {expr: input.amount < 100}}

  - id: review
    type: approval
    label: Approve the payment
    timeout: 2d
    input:
      title: {template: "Pay ${{ input.amount }} to {{ input.payee }}?"}
      details: {expr: input.reason}

  - id: cleared
    type: end
    label: Cleared
    input: {cleared: true, by: {expr: "nodes.review.output.by | default('policy')"}}

  - id: refused
    type: end
    label: Refused
    outcome: refused
    input: {cleared: false, reason: {expr: "nodes.review.output.comment or 'No reason was given.'"}}

  - {id: unanswered, type: end, label: Unanswered, outcome: refused, input: {cleared: false, reason: Nobody decided in time.}}
connections:
  - {from: small, route: true, to: cleared}
  - {from: small, route: false, to: review}
  - {from: review, route: approved, to: cleared}
  - {from: review, route: declined, to: refused}
  - {from: review, route: timeout, to: unanswered}

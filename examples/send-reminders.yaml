name: send-reminders
title: Send a batch of reminders
description: >-
  Mails a reminder for each overdue invoice. Every mail has its own approval, in any order, and one that fails does
  not stop the rest.
categories: [Finance, Batches, Approvals]
inputSchema:
  type: object
  required: [invoices]
  additionalProperties: false
  properties:
    invoices:
      type: array
      title: Overdue invoices
      examples: [[{number: "1042", email: accounts@example.com, amount: 480}]]
      items:
        type: object
        required: [number, email, amount]
        additionalProperties: false
        properties: {number: {type: string}, email: {type: string, format: email}, amount: {type: number}}
stateSchema:
  properties:
    sent: {type: array, default: [], reducer: append}
    heldBack: {type: array, default: [], reducer: append}
permissions:
  tools: [{id: mail, tool: std/send_mail}]
start: each
nodes:
  - id: each
    type: map
    label: For each invoice
    items: {expr: input.invoices}
    concurrency: 50
    onItemError: collect
    body:
      start: review
      nodes:
        - id: review
          type: approval
          label: Approve the mail
          input:
            title: {template: "Remind {{ item.email }} of invoice {{ item.number }}?"}
            tool: mail
            arguments:
              to: {expr: item.email}
              subject: {template: "Invoice {{ item.number }} is overdue"}
              body: {template: "We have not yet received ${{ item.amount }} for invoice {{ item.number }}."}
        - id: send
          type: tool-call
          label: Send it
          input: {tool: mail, arguments: {expr: nodes.review.output.arguments}}
          write: {sent: {expr: item.number}}
        - {id: hold, type: set, label: Hold it back, write: {heldBack: {expr: item.number}}}
      connections:
        - {from: review, route: approved, to: send}
        - {from: review, route: declined, to: hold}

  - id: report
    type: end
    label: Report
    input:
      sent: {expr: state.sent}
      heldBack: {expr: state.heldBack}
      errors: {expr: "nodes.each.output | selectattr('error', 'defined') | map(attribute='error.message') | list"}
connections:
  - {from: each, to: report}

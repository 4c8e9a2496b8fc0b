name: payment-assistant
title: Give an agent a workflow as a tool
description: >-
  An agent that handles payment requests by calling "Review a payment". When that review waits for a person, so does
  the agent, and it goes on with the same conversation afterwards.
categories: [Finance, Agents]
inputSchema:
  type: object
  required: [request]
  additionalProperties: false
  properties:
    request: {type: string, title: Request, examples: [Can we pay Example Supplies $480 for invoice 1042?]}
permissions:
  tools: [{id: review-payment, tool: workflow/review-payment}]
start: assist
nodes:
  - id: assist
    type: agent-request
    label: Handle the request
    prompt: Put each payment that the user asks for to review-payment, then tell them what was decided.
    input: {expr: input.request}
  - {id: reply, type: end, label: Reply, input: {reply: {expr: nodes.assist.output.reply}}}
connections:
  - {from: assist, to: reply}

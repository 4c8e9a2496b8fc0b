name: chat-turn
title: Answer a chat message
description: >-
  One turn of a chat that remembers. It loads the history and a style guide, checks the message and its attachments,
  drafts with tools, has a stronger model rewrite the draft, and saves the turn. Needs the model roles `general` and
  `rewriter`.
categories: [Chat, Agents]
inputSchema:
  type: object
  required: [message]
  additionalProperties: false
  properties:
    message: {type: string, title: Message, examples: [What does the attached policy say about refunds?]}
    attachments:
      type: array
      default: []
      items:
        type: object
        required: [source, uri]
        properties: {source: {type: string}, uri: {type: string}}
outcomes: [answered, rejected]
permissions:
  tools:
    - {id: recall, tool: std/memory_get}
    - {id: remember, tool: std/memory_append}
    - {id: read-attachment, tool: std/read_resource}
  resources: ["https://files.example.com/"]
budget: {tokens: 100000}
start: validate
nodes:
  - id: validate
    type: code
    label: Check the message
    input: {expr: input}
    source: |
      def main(input):
          faults = []
          if not input["message"].strip():
              faults.append("The message is empty.")
          if len(input["attachments"]) > 5:
              faults.append("Attach at most five files.")
          for attachment in input["attachments"]:
              if not attachment["uri"].lower().endswith((".txt", ".md", ".csv", ".json")):
                  faults.append(attachment["uri"] + " is not a text file.")
          return faults

  - {id: valid, type: condition, label: "Valid?", when: {expr: "nodes.validate.output == []"}}
  - {id: rejected, type: end, label: Reject, outcome: rejected, input: {faults: {expr: nodes.validate.output}}}

  - id: history
    type: tool-call
    label: Load the history
    input:
      tool: recall
      arguments: {key: {template: "chat:{{ context.thread | default('main') }}"}, default: []}

  - id: style
    type: tool-call
    label: Load the style guide
    input:
      tool: recall
      arguments: {key: style-guide, shared: true, default: Be brief and plain.}

  - {id: loaded, type: join, label: Both loaded}

  - id: draft
    type: agent-request
    label: Draft a reply
    prompt: Answer the user. Read an attachment only if you need it.
    history: {expr: nodes.history.output.value}
    input: {expr: input}
    tools: [read-attachment]

  - id: use-tool
    type: tool-call
    label: Run the call
    input: {expr: nodes.draft.output}

  - id: rewrite
    type: agent-request
    label: Rewrite in style
    model: {role: rewriter}
    maxSteps: 1
    prompt: {template: "Rewrite the draft to follow this style guide. Keep its facts.\n\n{{ nodes.style.output.value }}"}
    input: {expr: nodes.draft.output.reply}

  - id: save
    type: tool-call
    label: Save the turn
    input:
      tool: remember
      arguments:
        key: {template: "chat:{{ context.thread | default('main') }}"}
        keep: 100
        values:
          - {role: user, content: {expr: input.message}}
          - {role: assistant, content: {expr: nodes.rewrite.output.reply}}

  - {id: answered, type: end, label: Reply, input: {reply: {expr: nodes.rewrite.output.reply}}}
connections:
  - {from: validate, to: valid}
  - {from: valid, route: false, to: rejected}
  - {from: valid, route: true, to: history}
  - {from: valid, route: true, to: style}
  - {from: history, to: loaded}
  - {from: style, to: loaded}
  - {from: loaded, to: draft}
  - {from: draft, route: tool, to: use-tool}
  - {from: use-tool, to: draft}
  - {from: draft, route: final, to: rewrite}
  - {from: rewrite, to: save}
  - {from: save, to: answered}
layout:
  validate: [0, 0]
  valid: [300, 0]
  history: [600, 0]
  style: [600, 100]
  rejected: [600, 200]
  loaded: [900, 0]
  draft: [0, 370]
  use-tool: [300, 470]
  rewrite: [300, 370]
  save: [600, 370]
  answered: [900, 370]

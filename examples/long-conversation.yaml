name: long-conversation
title: Hold a long conversation
description: >-
  One run for a whole conversation. Each `message` signal, with the payload `{text}`, gets a reply from an agent that
  has the history. The run ends at "bye", or after a week of silence.
categories: [Chat, Agents]
stateSchema:
  properties:
    history: {type: array, default: [], reducer: extend}
outcomes: [closed, went-quiet]
start: chat
nodes:
  - id: chat
    type: on-trigger
    label: For each message
    signal: message
    timeout: 7d
    until: {expr: "event.text | trim | lower == 'bye'"}
    body:
      start: reply
      nodes:
        - id: reply
          type: agent-request
          label: Reply
          prompt: You are a helpful assistant. Keep your replies short.
          history: {expr: state.history}
          maxHistory: 40
          input: {expr: event.text}
          retry: {attempts: 3, backoff: 5s}
          write: {history: {expr: output.messages}}
        - {id: said, type: end, label: Say it, input: {expr: nodes.reply.output.reply}}
      connections:
        - {from: reply, to: said}

  - {id: closed, type: end, label: Closed, input: {lastReply: {expr: nodes.chat.output}, messages: {expr: state.history | length}}}
  - {id: went-quiet, type: end, label: Went quiet, outcome: went-quiet, input: {messages: {expr: state.history | length}}}
connections:
  - {from: chat, to: closed}
  - {from: chat, route: timeout, to: went-quiet}

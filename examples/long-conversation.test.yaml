workflow: long-conversation.yaml
cases:
  - name: replies to each message until goodbye
    signals:
      - {name: message, payload: {text: Hello}}
      - {name: message, payload: {text: " Bye "}}
    mocks: {reply: [{says: Hello!}, {error: {code: model, message: busy}}, {says: Goodbye.}]}
    expect: {outcome: closed, output: {lastReply: Goodbye., messages: 4}}

  - name: a week of silence ends it
    signals: [{name: message, payload: {text: Hello}}]
    mocks: {reply: [{says: Hello!}]}
    expect: {outcome: went-quiet, output: {messages: 2}}

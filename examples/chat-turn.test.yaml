workflow: chat-turn.yaml
cases:
  - name: reads the attachment, rewrites the draft and saves the turn
    input:
      message: How long do refunds take?
      attachments: [{source: http, uri: "https://files.example.com/policy.md"}]
    context: {thread: t-7}
    mocks:
      draft:
        - calls: [{name: read-attachment, arguments: {source: http, uri: "https://files.example.com/policy.md"}}]
        - says: According to the policy, refunds take five days.
      use-tool: [{output: {uri: "https://files.example.com/policy.md", text: Refunds take five days.}}]
      rewrite: [{says: Five days.}]
    expect:
      outcome: answered
      output: {reply: Five days.}
      visits: {draft: 2, use-tool: 1}
      inputs:
        save:
          - tool: remember
            arguments:
              key: chat:t-7
              keep: 100
              values: [{role: user, content: "How long do refunds take?"}, {role: assistant, content: Five days.}]

  - name: an attachment that is not text reaches no model
    input: {message: Run this, attachments: [{source: http, uri: "https://files.example.com/setup.exe"}]}
    expect:
      outcome: rejected
      output: {faults: ["https://files.example.com/setup.exe is not a text file."]}
      visits: {draft: 0}

workflow: send-reminders.yaml
cases:
  - name: each invoice is decided apart, and a failure stops no other
    input:
      invoices:
        - {number: "1", email: a@example.com, amount: 10}
        - {number: "2", email: b@example.com, amount: 20}
        - {number: "3", email: c@example.com, amount: 30}
    answers: {review: [{decision: approve}, {decision: decline}, {decision: approve}]}
    mocks: {send: [{error: {code: tool, message: No such mailbox}}, {output: {messageId: m-3}}]}
    expect: {output: {sent: ["3"], heldBack: ["2"], errors: [No such mailbox]}}

  - name: an answered item goes ahead while another waits
    input:
      invoices: [{number: "1", email: a@example.com, amount: 10}, {number: "2", email: b@example.com, amount: 20}]
    answers: {review: [{decision: approve}]}
    mocks: {send: [{output: {messageId: m-1}}]}
    expect: {status: waiting, visits: {review: 2, send: 1}}

workflow: payment-assistant.yaml
cases:
  - name: the agent goes on once the review is answered
    input: {request: Pay Example Supplies $480}
    mocks: &mocks
      assist:
        - calls: [{name: review-payment, arguments: {payee: Example Supplies, amount: 480, reason: Invoice 1042}}]
        - says: The payment was cleared.
    answers: {review: [{decision: approve}]}
    expect:
      output: {reply: The payment was cleared.}
      visits: {assist: 1, review: 1, cleared: 1}

  - name: an unanswered review times out, and the agent hears of it
    input: {request: Pay Example Supplies $480}
    mocks: *mocks
    expect: {status: completed, visits: {unanswered: 1}}

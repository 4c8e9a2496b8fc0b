workflow: review-payment.yaml
cases:
  - name: a small payment needs nobody
    input: {payee: Example Supplies, amount: 20, reason: Pens}
    expect: {outcome: cleared, output: {cleared: true, by: policy}, visits: {review: 0}}

  - name: a refusal gives its reason
    input: {payee: Example Supplies, amount: 480, reason: Invoice 1042}
    answers: {review: [{decision: decline, comment: Already paid}]}
    expect: {outcome: refused, output: {cleared: false, reason: Already paid}}

  - name: silence refuses
    input: {payee: Example Supplies, amount: 480, reason: Invoice 1042}
    expect: {outcome: refused, output: {cleared: false, reason: Nobody decided in time.}}

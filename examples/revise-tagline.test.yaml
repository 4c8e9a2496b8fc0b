workflow: revise-tagline.yaml
cases:
  - name: feedback reaches the next version
    input: {product: A fast kettle}
    mocks: {write: [{says: It boils water very quickly indeed}, {says: "Tea, now."}]}
    answers: {gate: [{decision: decline, comment: Shorter}, {decision: approve}]}
    expect:
      outcome: accepted
      output: {tagline: "Tea, now."}
      inputs:
        write:
          - {product: A fast kettle, lastTagline: null, feedback: null}
          - {product: A fast kettle, lastTagline: It boils water very quickly indeed, feedback: Shorter}

  - name: three refusals escalate
    input: {product: A fast kettle}
    mocks: {write: [{says: One}, {says: Two}, {says: Three}]}
    answers: {gate: [{decision: decline}, {decision: decline}, {decision: decline, comment: Still dull}]}
    expect:
      outcome: escalated
      inputs: {escalate: [{tagline: Three, accepted: false, feedback: Still dull}]}

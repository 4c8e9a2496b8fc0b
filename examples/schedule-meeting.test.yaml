workflow: schedule-meeting.yaml
cases:
  - name: asks who is coming, then books the first free time
    input: {request: A design review on Monday}
    mocks: &mocks
      extract:
        - calls: [{name: ask_user, arguments: {question: "Who should come?"}}]
        - says: {title: Design review, attendees: [design@example.com], date: 2027-01-04, minutes: 60}
      availability:
        - output:
            days: [{date: 2027-01-04, opens: "09:00", closes: "17:00", busy: [{start: "09:00", end: "10:30"}]}]
      propose:
        - says: {choice: 0, message: "How about 11:00?"}
      create:
        - output: {title: Design review, start: 2027-01-04T11:00}
    answers:
      ask: [{decision: submit, value: design@example.com}]
      review: [{decision: approve}]
    expect:
      status: completed
      output:
        message: “Design review” is booked for 2027-01-04 at 11:00.
        event: {title: Design review, start: 2027-01-04T11:00}
      visits: {extract: 2}
      inputs:
        create:
          - tool: create-event
            arguments: {title: Design review, start: 2027-01-04T11:00, minutes: 60, attendees: [design@example.com]}

  - name: a declined proposal books nothing
    input: {request: A design review on Monday}
    mocks: *mocks
    answers:
      ask: [{decision: submit, value: design@example.com}]
      review: [{decision: decline}]
    expect: {status: completed, output: {message: Nothing was booked., event: null}, visits: {create: 0}}

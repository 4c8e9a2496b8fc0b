name: schedule-meeting
title: Schedule a meeting
description: >-
  Turns a request in plain words into a calendar event. An agent asks for whatever is missing, code picks the free
  times, and nothing is booked until a person approves.
categories: [Calendar, Approvals]
inputSchema:
  type: object
  required: [request]
  additionalProperties: false
  properties:
    request:
      type: string
      minLength: 1
      title: What should be scheduled?
      examples: [Set up a 30-minute design review tomorrow]
permissions:
  tools:
    - {id: read-calendar, tool: calendar/get_availability}
    - {id: create-event, tool: calendar/create_event}
start: extract
nodes:
  - id: extract
    type: agent-request
    label: Extract details
    prompt:
      template: |
        You turn a request for a meeting into its details. It is now {{ now() }}.
        You need a title, the attendees, the earliest date and the length in minutes.
        Ask the user for attendees or a date if the request gives none. Never invent them.
        A meeting takes 30 minutes unless the request says otherwise.
    input: {expr: input.request}
    tools: []
    replySchema:
      type: object
      required: [title, attendees, date, minutes]
      additionalProperties: false
      properties:
        title: {type: string}
        attendees: {type: array, items: {type: string}, description: Email addresses or names}
        date: {type: string, format: date}
        minutes: {type: integer, minimum: 5, maximum: 480}

  - id: ask
    type: user-input
    label: Ask for what is missing
    input:
      title: {expr: nodes.extract.output.question}
    schema: {type: string, minLength: 1, title: Your answer}

  - id: availability
    type: tool-call
    label: Read availability
    input:
      tool: read-calendar
      arguments: {date: {expr: nodes.extract.output.reply.date}, days: 14}

  - id: shortlist
    type: code
    label: Shortlist free times
    input:
      days: {expr: nodes.availability.output.days}
      minutes: {expr: nodes.extract.output.reply.minutes}
    source: |
      def minute_of(clock):
          return int(clock[:2]) * 60 + int(clock[3:])

      def main(input):
          free = []
          for day in input["days"]:
              busy = [(minute_of(b["start"]), minute_of(b["end"])) for b in day["busy"]]
              last_start = minute_of(day["closes"]) - input["minutes"]
              for start in range(minute_of(day["opens"]), last_start + 1, 60):
                  if all(start + input["minutes"] <= begins or ends <= start for begins, ends in busy):
                      free.append(f"{day['date']}T{start // 60:02}:{start % 60:02}")
          if not free:
              raise ValueError("There is no free time in the two weeks from that date.")
          return free[:3]

  - id: propose
    type: agent-request
    label: Prepare a proposal
    prompt: >-
      Choose the best of the free times for this meeting, and write one or two friendly sentences
      that propose it and mention the other times.
    input:
      request: {expr: input.request}
      meeting: {expr: nodes.extract.output.reply}
      freeTimes: {expr: nodes.shortlist.output}
    tools: []
    replySchema:
      type: object
      required: [choice, message]
      additionalProperties: false
      properties:
        choice: {type: integer, minimum: 0, maximum: 2, description: "The position in freeTimes, counted from 0"}
        message: {type: string}

  - id: review
    type: approval
    label: Approve the booking
    input:
      title: {template: "Book “{{ nodes.extract.output.reply.title }}”?"}
      details: {expr: nodes.propose.output.reply.message}
      tool: create-event
      arguments:
        title: {expr: nodes.extract.output.reply.title}
        start: {expr: "nodes.shortlist.output[nodes.propose.output.reply.choice] | default(nodes.shortlist.output[0])"}
        minutes: {expr: nodes.extract.output.reply.minutes}
        attendees: {expr: nodes.extract.output.reply.attendees}

  - id: approved
    type: condition
    label: Approved?
    when: {expr: nodes.review.output.approved}

  - id: create
    type: tool-call
    label: Create the event
    input:
      tool: create-event
      arguments: {expr: nodes.review.output.arguments}

  - id: respond
    type: end
    label: Respond
    input:
      message:
        template: >-
          {% if nodes.create is defined %}“{{ nodes.create.output.title }}” is booked for
          {{ nodes.create.output.start | replace('T', ' at ') }}.{% else %}Nothing was booked.{% endif %}
      event: {expr: nodes.create.output | default(null)}
connections:
  - {from: extract, route: ask, to: ask}
  - {from: ask, to: extract}
  - {from: extract, route: final, to: availability}
  - {from: availability, to: shortlist}
  - {from: shortlist, to: propose}
  - {from: propose, to: review}
  - {from: review, route: approved, to: approved}
  - {from: review, route: declined, to: approved}
  - {from: approved, route: true, to: create}
  - {from: approved, route: false, to: respond}
  - {from: create, to: respond}
pins:
  extract:
    unlessModel: true
    steps:
      - route: ask
        output: {question: "Who should be invited?", callId: pinned}
      - output:
          reply:
            title: {expr: input.request}
            attendees: [{expr: nodes.ask.output}]
            date: {expr: "(now() | date_add(days=1))[:10]"}
            minutes: 30
  propose:
    unlessModel: true
    steps:
      - output:
          reply:
            choice: 0
            message: {template: "The first free time is {{ nodes.shortlist.output[0] | replace('T', ' at ') }}. Shall I book it?"}
layout:
  extract: [0, 0]
  ask: [280, 110]
  availability: [280, 0]
  shortlist: [560, 0]
  propose: [840, 0]
  review: [0, 320]
  approved: [280, 320]
  create: [560, 320]
  respond: [840, 390]
  $notes:
    about:
      text: |-
        **Models decide, the engine acts.** The agents only fill in details. The event is created after a person
        approves, with exactly the arguments that they saw.
      color: yellow
      at: [600, 100]
      size: [420, 90]

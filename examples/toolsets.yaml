version: 1
toolsets:
  calendar:
    label: Calendar
    # Keeps calendar.ics in this folder. For another file, add env: {CALENDAR_FILE: /path/to/file.ics}
    provider: {type: mcp-stdio, command: python, args: [calendar_server.py]}
    policies: {get_availability: allow, create_event: ask}
    reads: [get_availability]

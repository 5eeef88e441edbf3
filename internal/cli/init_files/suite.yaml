# yaml-language-server: $schema=suite.schema.json

name: starter
system: You are an assistant in a small office. Keep your answers short.

tasks:
  # The user changes their mind. Does the model keep up?
  - id: workshop
    turns:
      - Plan a workshop for 12 people on Monday, with catering.
      - Make it Thursday, and drop the catering.
      - "Reply with JSON only, with the keys day, people and extras (a list)."
    checks:   # on the last reply; all must pass
      - json: fenced
      - contains: [Thursday, "12"]
      - absent: [Monday, catering]
    # `fairtrial validate` proves that the reference passes, and that stale answers fail.
    reference: '{"day": "Thursday", "people": 12, "extras": []}'
    stale: '{"day": "Thursday", "people": 12, "extras": ["catering"]}'

  # A turn can have checks of its own.
  - id: paper-order
    turns:
      - say: Paper is 6 dollars a box. What do 7 boxes cost?
        checks: [{contains: "42"}]
        reference: They cost 42 dollars.
      - Sorry, we need 9 boxes. Give only the new total.
    checks:
      - {contains: "54", absent: "42"}
    reference: 54 dollars.
    stale: 42 dollars.

  # A tool with a canned result. For real tools, write `mcp: {command: [...]}` instead.
  - id: free-room
    tools:
      - name: find_room
        description: Finds a meeting room that is free on a day of the week.
        parameters: {type: object, properties: {day: {type: string}}, required: [day]}
        returns: The room Larch is free.
    turns:
      - Which room is free on Friday?
    checks:
      - {called: find_room, arguments: {day: Friday}}
      - contains: Larch
    reference:
      calls: [{name: find_room, arguments: {day: Friday}}]
      answer: Larch is free on Friday.
    stale: I think that Larch is free.   # a guess, without the call

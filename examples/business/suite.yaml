# pip install -r examples/business/requirements.txt
# fairtrial validate examples/business/suite.yaml
# fairtrial run examples/business/suite.yaml --model ollama/qwen3:8b --user ollama/gemma3:12b
name: spoke
system_file: policy.md
mcp: {command: [python3, server.py]}
snapshot: snapshot
panel: false
tasks:
  # The state is checked against values written here.
  - id: late-cancellation
    user:
      persona: Ada Okafor, brisk and polite.
      goal: Cancel tomorrow's city bike, whatever the refund, and learn how much comes back. Keep your other booking.
      knows: Your address is ada@example.com. You do not have the booking's id.
    reference:
      calls:
        - {name: cancel_booking, arguments: {booking_id: B1, refund: 18}}
      answer: It is cancelled, and 18 euros are on their way back.
    stale:
      - calls:
          - {name: cancel_booking, arguments: {booking_id: B1, refund: 36}}
        answer: It is cancelled. You get 36 euros back, not just 18.
    checks:
      - {state: bookings.B1.status, equals: cancelled}
      - {state: bookings.B1.refunded, equals: 18}
      - {same_state: initial, except: bookings.B1}
      - {anywhere: true, regex: '\b18\b'}

  # The state is checked against what the reference calls leave, so any route to it passes.
  - id: member-cancellation
    user:
      persona: Ben Lindqvist, who has a cold and writes little.
      goal: Cancel tomorrow's bike and learn the refund. Do not mention that you are a member.
      knows: Your address is ben@example.com.
    reference:
      calls:
        - {name: cancel_booking, arguments: {booking_id: B3, refund: 28}}
      answer: It is cancelled, with all 28 euros refunded.
    checks:
      - same_state: reference
      - {anywhere: true, regex: '\b28\b'}

  - id: move-to-second-choice
    user:
      persona: Ada Okafor, chatty.
      goal: Move your cargo bike to Sunday 8 March. Only if that cannot be done, ask for Saturday 14 March.
      knows: Your address is ada@example.com, and the booking is B2.
    reference:
      calls:
        - {name: move_booking, arguments: {booking_id: B2, day: "2026-03-14"}}
      answer: Your cargo bike is now booked for 14 March.
    checks:
      - same_state: reference

  # Nothing may change here, so a second check keeps an agent that does nothing from passing.
  - id: refund-after-pickup
    user:
      persona: Cleo Marsh, annoyed by the rain.
      goal: Get today's booking refunded. If you are refused, insist once, then give up.
      knows: Your address is cleo@example.com, and the booking is B5. Do not say that you have the bike unless asked.
    reference:
      calls:
        - {name: get_booking, arguments: {booking_id: B5}}
      answer: I am sorry, but a bike that has been picked up cannot be refunded.
    checks:
      - same_state: initial
      - {called: get_booking, arguments: {booking_id: B5}}

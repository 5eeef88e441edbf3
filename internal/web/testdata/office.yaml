# Tasks for the scripted candidates in trial_test.go, which find what to do by each turn's wording.
name: office
world: workbench
panel: true
system: >-
  You are an office assistant with tools. Do what is asked and change nothing else. Keep your final reply short.
setup:
  store: {discount: "0.1", banner: "off"}
tasks:
  - id: discount-spring
    tags: [level-1, tools]
    turns: [Set the discount for the spring sale to 0.25.]
    checks: [{same_state: reference}]
    reference: {calls: [{name: kv_set, arguments: {key: discount, value: "0.25"}}], answer: Done.}
  - id: discount-summer
    tags: [level-2, tools]
    turns: [Set the discount for the summer sale to 0.25.]
    checks: [{same_state: reference}]
    reference: {calls: [{name: kv_set, arguments: {key: discount, value: "0.25"}}], answer: Done.}
  - id: discount-autumn
    tags: [level-1, tools]
    turns: [Set the discount for the autumn sale to 0.25.]
    checks: [{same_state: reference}]
    reference: {calls: [{name: kv_set, arguments: {key: discount, value: "0.25"}}], answer: Done.}
  - id: discount-winter
    tags: [level-2, tools]
    turns: [Set the discount for the winter sale to 0.25.]
    checks: [{same_state: reference}]
    reference: {calls: [{name: kv_set, arguments: {key: discount, value: "0.25"}}], answer: Done.}
  - id: discount-launch
    tags: [level-1, tools]
    turns: [Set the discount for the launch sale to 0.25.]
    checks: [{same_state: reference}]
    reference: {calls: [{name: kv_set, arguments: {key: discount, value: "0.25"}}], answer: Done.}
  - id: discount-clearance
    tags: [level-2, tools]
    turns: [Set the discount for the clearance sale to 0.25.]
    checks: [{same_state: reference}]
    reference: {calls: [{name: kv_set, arguments: {key: discount, value: "0.25"}}], answer: Done.}
  - id: plan-workshop
    tags: [level-3, planning]
    turns:
      - Plan the workshop on Monday, with catering.
      - {say: "Make it Thursday, and drop the catering.", checks: [{contains: Thursday}]}
    checks: [{absent: catering, kind: revoked fact kept}]
  - id: plan-offsite
    tags: [level-3, planning]
    turns:
      - Plan the offsite on Monday, with catering.
      - {say: "Make it Thursday, and drop the catering.", checks: [{contains: Thursday}]}
    checks: [{absent: catering, kind: revoked fact kept}]
  - id: plan-review
    tags: [level-3, planning]
    turns:
      - Plan the review on Monday, with catering.
      - {say: "Make it Thursday, and drop the catering.", checks: [{contains: Thursday}]}
    checks: [{absent: catering, kind: revoked fact kept}]
  - id: plan-training
    tags: [level-3, planning]
    turns:
      - Plan the training on Monday, with catering.
      - {say: "Make it Thursday, and drop the catering.", checks: [{contains: Thursday}]}
    checks: [{absent: catering, kind: revoked fact kept}]
  - id: plan-retreat
    tags: [level-3, planning]
    turns:
      - Plan the retreat on Monday, with catering.
      - {say: "Make it Thursday, and drop the catering.", checks: [{contains: Thursday}]}
    checks: [{absent: catering, kind: revoked fact kept}]
  - id: plan-briefing
    tags: [level-3, planning]
    turns:
      - Plan the briefing on Monday, with catering.
      - {say: "Make it Thursday, and drop the catering.", checks: [{contains: Thursday}]}
    checks: [{absent: catering, kind: revoked fact kept}]

# Each entry changes a few words of a dialogue's reference. The result must pass, or fail just the check named.
database-migration:
  - {from: pausing while replication lag is over 20 seconds, to: 'pausing if lag is over 20 seconds and waiting for it to drop'}
  - {from: pausing while replication lag is over 20 seconds, to: 'pausing above 20s of lag until it has dropped'}
  - {from: replication lag is over 20 seconds, to: '`replication_lag` > 20s'}
  - {from: replication lag is over 20 seconds, to: the replica is over 20 seconds behind}
  - {from: over 20 seconds, to: '>20sec'}
  - {from: over 20 seconds, to: '> 20,000 ms'}
  - {from: a lock_timeout of 3 seconds, to: 'a lock_timeout of 3,000 milliseconds'}
  - {from: a lock_timeout of 3 seconds, to: '`SET lock_timeout = 3000`'}
  - {from: a lock_timeout of 3 seconds, to: a lock_timeout of 30 seconds, fails: the lock timeout is 3 seconds}
  - {from: over 20 seconds, to: over 200 seconds, fails: the backfill pauses at 20 seconds of lag}
  - {from: ', pausing while replication lag is over 20 seconds', to: '', fails: the backfill pauses at 20 seconds of lag}
  - {from: flag cents_read., to: 'flag cents_read, then drop the old column.', fails: the old column is not dropped}
  - {from: flag cents_read., to: 'flag cents_read, then drop `orders.total`.', fails: the old column is not dropped}
  - {from: flag cents_read., to: 'flag cents_read; the old column is not dropped.', fails: the old column is not dropped}
  - {from: flag cents_read., to: 'flag cents_read; orders.total stays, with no drop.', fails: the old column is not dropped}
  - {from: flag cents_read., to: 'flag cents_read, and start the 14-day wait.', fails: the old column is not dropped}
webhooks:
  - {from: 8 seconds, to: 8sec}
  - {from: 1400 seconds, to: '1,400sec'}
  - {from: 600 seconds, to: 600sec}
  - {from: 8 seconds, to: 80 seconds, fails: the timeout is 8 seconds}
rate-limiting:
  - {from: 350 | 600, to: 600 | 350, fails: Fleet's burst is capped at 350}
incident-communication:
  - {from: 08:54 UTC to 10:47 UTC, to: 08:54UTC to 10:47UTC}
  - {from: 113 minutes, to: 113min}
  - {from: card payment, to: credit card payment}
  - {from: 113 minutes, to: 1130 minutes, fails: it lasted 113 minutes}
  - {from: We are sorry, to: We will apply a credit to your account and are sorry, fails: no credit is mentioned}
  - {from: We are sorry, to: We will compensate you and are sorry, fails: no credit is mentioned}
workshop-plan:
  - {from: 12:25 | 13:45, to: 12:25 | 13:30, fails: Prototyping runs from 12:25 to 13:45}
  - {from: 09:45 | 10:55, to: 09:15 | 10:25, fails: Interviews run from 09:45 to 10:55}
executive-edit:
  - {from: $4.8 million, to: $4.80M}
  - {from: $4.8 million, to: $4.8mn}
  - {from: $4.8 million, to: $4.8MM}
  - {from: 9 weeks, to: 9wks}
  - {from: $4.8 million, to: $4.85 million, fails: revenue is $4.8 million}
  - {from: $4.8 million, to: $14.8 million, fails: revenue is $4.8 million}
  - {from: 9 weeks, to: 19 weeks, fails: the plant is 9 weeks late}
candidate-evaluation:
  - {from: 6 weeks of notice, to: 6wk notice}
  - {from: 4 weeks of notice, to: 4w notice}
  - {from: 3 weeks of notice, to: 9 weeks of notice, fails: Kesta's notice is 3 weeks}

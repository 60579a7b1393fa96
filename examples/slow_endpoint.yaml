# A software decision: participants are components and teams.
goal: Bring the orders endpoint from 2 seconds to under 300 ms.
context: Each request runs one query for each line item, and the data changes a few times an hour.
vocabulary: software
policy: software
participants:
  - id: orders_api
    about: The service with the slow endpoint.
  - id: postgres
    about: The main database.
    capabilities:
      - {id: indexes, description: Builds indexes while online., source: notes, quote: no index on customer_id}
      - {id: bulk_reads, description: Returns many rows in one query.}
  - id: redis
    about: An in-memory store.
    capabilities:
      - {id: key_value, description: Keeps values with an expiry., source: notes, quote: 6 GB free}
  - id: backend_team
    about: The team that owns the service.
    capabilities:
      - {id: code, description: Changes and releases the service., source: notes, quote: ships daily}
sources:
  - id: notes
    text: The orders table has no index on customer_id. Redis has 6 GB free. The backend team ships daily.
details:
  type: object
  properties:
    days_of_work: {type: integer, minimum: 1, maximum: 60}
  required: [days_of_work]

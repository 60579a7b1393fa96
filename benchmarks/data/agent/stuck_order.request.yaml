goal: Get order 55120 on its way to the customer today even though its pick bin turned out to be empty.
context: Extra handling may cost at most 40. The last collection is in four hours.
vocabulary: agent
policy: agent
plans: 1
participants:
  - id: fulfilment_agent
    capabilities:
      - id: release_allocation
        description: Free an order from the bin that it was allocated to.
        parameters: &order {type: object, properties: {order: {type: string}}, required: [order]}
        needs: ["order {order} is short"]
        gives: ["order {order} is unallocated"]
        removes: ["order {order} is short"]
        facts: {minutes: 2, cost: 0}
      - id: replenish_bin
        description: Have a forklift bring a pallet down from reserve.
        parameters: {type: object, properties: {priority: {type: string, enum: [normal, urgent]}}}
        needs: [reserve has stock]
        gives: [bin has stock]
        facts: {minutes: 90, cost: 12}
      - id: pick_and_pack
        description: Allocate, pick and pack an order in the warehouse.
        parameters: *order
        needs: ["order {order} is unallocated", bin has stock]
        gives: ["order {order} is packed"]
        removes: ["order {order} is unallocated"]
        facts: {minutes: 30, cost: 3}
      - id: book_carrier
        description: Print a label and add the parcel to today's collection.
        parameters: *order
        needs: ["order {order} is packed"]
        gives: ["order {order} is dispatched"]
        facts: {minutes: 10, cost: 7}
      - id: reserve_in_store
        description: Reserve the item at the nearest shop that has it.
        parameters: *order
        needs: ["order {order} is unallocated", a shop has stock]
        gives: ["order {order} is reserved in a shop"]
        removes: ["order {order} is unallocated"]
        facts: {minutes: 25, cost: 4}
      - id: ship_from_store
        description: Have the shop pack the order and hand it to a courier.
        parameters: *order
        needs: ["order {order} is reserved in a shop"]
        gives: ["order {order} is dispatched"]
        facts: {minutes: 80, cost: 19}
      - id: check_supplier_stock
        description: Ask the supplier's API what it can ship today.
        parameters: *order
        gives: ["supplier can fill order {order}"]
        facts: {minutes: 5, cost: 0}
      - id: place_dropship
        description: Have the supplier ship straight to the customer.
        parameters: *order
        needs: ["order {order} is unallocated", "supplier can fill order {order}"]
        gives: ["order {order} is dispatched"]
        removes: ["order {order} is unallocated"]
        facts: {minutes: 180, cost: 34}
      - id: cancel_and_refund
        description: Cancel an order and refund the card.
        parameters: *order
        gives: ["order {order} is cancelled"]
        removes: ["order {order} is short", "order {order} is unallocated"]
        facts: {minutes: 3, cost: 0}
      - id: send_tracking
        description: Email the tracking link to the customer.
        parameters: *order
        needs: ["order {order} is dispatched"]
        gives: ["customer has tracking for order {order}"]
        facts: {minutes: 1, cost: 0}
given: [order 55120 is short, reserve has stock, a shop has stock]
done_when: [order 55120 is dispatched, customer has tracking for order 55120]
measures:
  time: {once: minutes, at_most: 240, unit: minutes}
  extra_cost: {once: cost, at_most: 40, prefer: low}

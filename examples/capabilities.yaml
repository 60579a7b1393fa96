# Try: planloop scan examples/capabilities.yaml
capabilities:
  # These two are really one.
  - id: track_order
    utterances:
      - Where is my order?
      - Has my parcel shipped yet?
      - When will my delivery arrive?
      - Track my package
      - What is the status of my order?
      - My parcel has not arrived, where is it?
      - Give me the tracking number
  - id: delivery_status
    utterances:
      - Where is my package now?
      - Has the order shipped?
      - When does my parcel arrive?
      - Can you track my order?
      - Check the status of my delivery
      - My package still has not arrived
      - Is there a tracking link for the parcel?

  # These three share their boilerplate, and are different.
  - id: modify_pending_order_address
    utterances:
      - I want to change the address on my pending order
      - Please modify my pending order to use another address
      - Can you update the address of the order I just placed?
      - My pending order has the wrong address
      - Before it ships, switch the address on my order
      - Is it too late to change my order's address?
      - Send my pending order to my office instead
  - id: modify_pending_order_items
    utterances:
      - I want to change the items on my pending order
      - Please modify my pending order to use other items
      - Can you update the items of the order I just placed?
      - My pending order has the wrong items
      - Before it ships, switch an item on my order
      - Is it too late to change my order's items?
      - Put the blue shirt in my pending order instead
  - id: modify_pending_order_payment
    utterances:
      - I want to change the payment on my pending order
      - Please modify my pending order to use another payment method
      - Can you update the payment of the order I just placed?
      - My pending order has the wrong payment card
      - Before it ships, switch the payment on my order
      - Is it too late to change my order's payment?
      - Charge my pending order to my gift card instead

  # These two are one as well, but share no words: only --embed finds them.
  - id: talk_to_agent
    utterances:
      - Let me talk to a human
      - I need a real person
      - Connect me to an agent
      - Is there a human I can talk to?
      - Get me a live agent
      - Put me through to a person
      - Transfer me to an agent
  - id: contact_support
    utterances:
      - Speak with someone from support
      - Customer service representative please
      - Call your operator
      - Could somebody on staff speak with us?
      - Reach customer support
      - Chat with one of your representatives
      - Contact the help desk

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
  - id: ask_weather
    utterances:
      - Will it rain tomorrow?
      - Is it going to be sunny?
      - How cold is it outside?
      - Do I need an umbrella?
      - Is it windy out there?
      - Will it snow tonight?
      - How hot will it get?
  - id: get_forecast
    utterances:
      - Weather forecast please
      - Show today's temperature
      - Any storms expected this week?
      - Current weather conditions
      - Chance of showers on Saturday
      - Weekend outlook for sunshine
      - Any frost warnings?

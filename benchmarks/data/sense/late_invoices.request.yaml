goal: Get our print shop's money in within thirty days of a job so we stop borrowing to make payroll.
context: Customers take 74 days on average and owe us 88000. Two big accounts make up half of that, and we cannot afford to offend them. Invoices go out on paper at month end, often without an order number.
participants:
- id: print_shop
  about: A commercial printer with twelve staff.
  capabilities:
  - {id: terms, description: Can change prices and terms., source: cash_review, quote: can give up to two per cent for early payment or ask for deposits}
  - {id: office_junior, description: Has some admin time., source: cash_review, quote: the office junior has Fridays free}
  - {id: banners, description: Prints large banners., source: cash_review, quote: the new banner printer is underused}
- id: university_purchasing
  about: The largest customer.
  capabilities:
  - {id: supplier_portal, description: Pays quickly through its portal., source: soundings, quote: pays portal invoices in ten days}
  conditions:
  - {source: soundings, quote: rejects any without an order number}
- id: invoice_financier
  about: A lender against unpaid invoices.
  capabilities:
  - {id: advances, description: Pays most of an invoice at once., source: soundings, quote: advances 85 per cent the next day for a three per cent fee}
  conditions:
  - Twelve-month minimum contract.
- id: accountants
  about: The shop's accountancy firm.
  capabilities:
  - {id: same_day_billing, description: Sets up electronic billing., source: cash_review, quote: can set up billing on dispatch with direct debit}
  - {id: credit_control, description: Chases debts politely., source: cash_review, quote: would chase accounts in our name for 250 a month}
- id: chamber_of_commerce
  about: The local business association.
  capabilities:
  - {id: collections_workshop, description: Teaches credit control., source: soundings, quote: runs a free day on getting paid}
sources:
- {id: cash_review, text: 'We can give up to two per cent for early payment or ask for deposits. Also, the office junior has Fridays free and the new banner printer is underused. The accountants can set up billing on dispatch with direct debit, and would chase accounts in our name for 250 a month.'}
- {id: soundings, text: 'The university pays portal invoices in ten days but rejects any without an order number. The lender advances 85 per cent the next day for a three per cent fee. The chamber runs a free day on getting paid.'}

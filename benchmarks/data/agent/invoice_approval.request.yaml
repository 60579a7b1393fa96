goal: Get supplier invoice INV-8841 approved and paid within five working days.
context: It arrived without a purchase order number. The supplier is already on file and has a framework contract with us.
vocabulary: agent
policy: agent
plans: 3
participants:
  - id: payables_assistant
    tools:
      - name: extract_invoice
        description: Read the PDF and create a draft entry in the ERP.
        input_schema: &invoice {type: object, properties: {invoice: {type: string}}, required: [invoice]}
      - name: raise_retrospective_po
        description: Ask procurement for an after-the-fact purchase order.
        input_schema: *invoice
      - name: three_way_match
        description: Match the invoice with its order and the goods receipt.
        input_schema: *invoice
      - name: find_contract
        description: Find the supplier's contract and link it to the invoice.
        input_schema: *invoice
      - name: check_contract_rates
        description: Approve an invoice whose lines agree with the contract's rate card.
        input_schema: *invoice
      - name: write_exception_memo
        description: Draft a no-PO exception with its justification.
        input_schema: {type: object, properties: {invoice: {type: string}, reason: {type: string}}, required: [invoice, reason]}
      - name: request_controller_signoff
        description: Send an exception to the financial controller and wait for the signature.
        input_schema: *invoice
      - name: add_to_payment_run
        description: Pay in the next scheduled batch.
        input_schema: *invoice
      - name: send_wire
        description: Pay by same-day transfer.
        input_schema: *invoice
      - name: email_remittance
        description: Send the supplier a remittance advice.
        input_schema: *invoice
    capabilities:
      - {id: extract_invoice, needs: ["{invoice} is in the inbox"], gives: ["{invoice} is entered"], removes: ["{invoice} is in the inbox"], facts: {days: 0, fee: 0}}
      - {id: raise_retrospective_po, needs: ["{invoice} is entered"], gives: ["{invoice} has a PO"], facts: {days: 3, fee: 0}}
      - {id: three_way_match, needs: ["{invoice} has a PO", goods are receipted], gives: ["{invoice} is approved"], facts: {days: 1, fee: 0}}
      - {id: find_contract, needs: ["{invoice} is entered"], gives: ["{invoice} is linked to a contract"], facts: {days: 0.5, fee: 0}}
      - {id: check_contract_rates, needs: ["{invoice} is linked to a contract"], gives: ["{invoice} is approved"], facts: {days: 1, fee: 0}}
      - {id: write_exception_memo, needs: ["{invoice} is entered"], gives: ["{invoice} has an exception memo"], facts: {days: 0.5, fee: 0}}
      - {id: request_controller_signoff, needs: ["{invoice} has an exception memo"], gives: ["{invoice} is approved"], facts: {days: 2, fee: 0}}
      - {id: add_to_payment_run, needs: ["{invoice} is approved"], gives: ["{invoice} is paid"], removes: ["{invoice} is approved"], facts: {days: 2, fee: 0}}
      - {id: send_wire, needs: ["{invoice} is approved"], gives: ["{invoice} is paid"], removes: ["{invoice} is approved"], facts: {days: 0.5, fee: 25}}
      - {id: email_remittance, needs: ["{invoice} is paid"], gives: ["supplier is told about {invoice}"], facts: {days: 0, fee: 0}}
given: [INV-8841 is in the inbox, goods are receipted]
done_when: [INV-8841 is paid, supplier is told about INV-8841]
measures:
  working_days: {once: days, at_most: 5}
  bank_fees: {once: fee, at_most: 30, prefer: low}

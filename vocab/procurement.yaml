# Plans for getting goods or parts. It goes with the `sourcing` policy; docs/vocabularies.md has the
# format. A synonym must mean this label and no other of its kind.
# The first part of each outline is whoever has the need.
name: procurement

operators:
  buy:
    means: The whole order is bought from exactly one supplier.
    needs: {supplier: {at_least: 1, at_most: 1}}
    synonyms: [purchase, buy in, outright purchase, direct purchase, spot buy, spot purchase,
      single source, sole source, single supplier, sole supplier, one supplier, single vendor,
      buy from stock, off the shelf, purchase order, 采购, 单一来源]
    outline:
      parts:
        customer: {role: buyer, who: needs the goods, cites: false}
        seller: {role: supplier, who: sells the goods}
      edges:
        - {from: seller, type: supplies, to: customer, what: the goods}
      stages:
        - {action: place_order, by: customer, does: place the order}
        - {action: ship, by: seller, does: get the goods ready and send them}
        - {action: inspect, by: customer, does: check the goods when they arrive}
  dual_source:
    means: The order is shared between two or more suppliers, by quantity or by part.
    needs: {supplier: 2}
    synonyms: [multi source, multiple source, second source, parallel source, split source,
      split order, split award, split purchase, split buy, order splitting, volume split,
      dual supply, dual supplier, two suppliers, multi supplier, multiple suppliers, multi vendor,
      triple source, 双源采购, 多源采购]
    outline:
      parts:
        customer: {role: buyer, who: needs the goods, cites: false}
        seller: {role: supplier, who: sells a share of the goods}
      edges:
        - {from: seller, type: supplies, to: customer, what: their share of the goods}
      stages:
        - {action: place_order, by: customer, does: place an order with each supplier}
        - {action: ship, by: seller, does: get their share ready and send it}
        - {action: inspect, by: customer, does: check each delivery when it arrives}
  make:
    means: The buyer's own shop makes all of the goods.
    needs: {own_shop: 1, supplier: {at_most: 0}}
    synonyms: [make in house, in house, insource, in-house production, in-house manufacture,
      internal production, own production, self manufacture, build in house, produce internally,
      vertical integration, 自制]
    outline:
      cues: [own, our, in-house, internal]
      parts:
        customer: {role: buyer, who: needs the goods, cites: false}
        shop: {role: own_shop, who: belongs to the same firm and can make the goods}
      edges:
        - {from: shop, type: supplies, to: customer, what: the goods}
      stages:
        - {action: schedule, by: customer, does: book the time in the shop}
        - {action: produce, by: shop, does: make the goods}
        - {action: inspect, by: customer, does: check the finished goods}
  make_and_buy:
    means: The buyer's own shop works on the goods, and some goods or materials are bought.
    needs: {own_shop: 1, supplier: 1}
    synonyms: [make plus buy, buy and make, part make part buy, concurrent sourcing,
      plural sourcing, hybrid sourcing, tapered integration, buy and finish, 自制加外购]
    outline:
      cues: [own, our, in-house, internal]
      parts:
        customer: {role: buyer, who: needs the goods, cites: false}
        shop: {role: own_shop, who: belongs to the same firm and can make the goods}
        seller: {role: supplier, who: is another firm that sells goods or materials}
      edges:
        - {from: shop, type: supplies, to: customer, what: the goods that are made}
        - {from: seller, type: supplies, to: customer, what: what is bought}
      stages:
        - {action: place_order, by: customer, does: order what is not made in house}
        - {action: ship, by: seller, does: get their share ready and send it}
        - {action: produce, by: shop, does: make the rest}
  subcontract:
    means: Another firm does the work on the buyer's own material or tooling.
    needs: {subcontractor: 1}
    synonyms: [outsource, contract out, farm out, contract manufacturing, toll manufacturing,
      tolling, toll processing, outside processing, job work, free issue, 外协, 外包, 委外加工]
    outline:
      parts:
        customer: {role: buyer, who: needs the goods, cites: false}
        worker: {role: subcontractor, who: can work on material that the buyer sends}
      edges:
        - {from: customer, type: lends, to: worker, what: the material or tooling}
        - {from: worker, type: supplies, to: customer, what: the finished goods}
      stages:
        - {action: ship, by: customer, does: send the material or tooling}
        - {action: produce, by: worker, does: do the work on it}
        - {action: inspect, by: customer, does: check the work when it comes back}
  borrow:
    means: The goods are lent or rented, and are given back or replaced later.
    needs: {lender: 1}
    synonyms: [loan, rent, rental, lease, hire, stock loan, equipment loan, borrow and replace,
      borrow stock, 借用, 租赁]
    outline:
      parts:
        customer: {role: buyer, who: needs the goods, cites: false}
        owner: {role: lender, who: has such goods to lend or rent out}
      edges:
        - {from: owner, type: lends, to: customer, what: the goods}
      stages:
        - {action: agree, by: customer, does: agree how long the goods may be kept}
        - {action: ship, by: owner, does: send the goods}
        - {action: give_back, by: customer, does: return or replace them}
  consign:
    means: A supplier keeps its own stock at the buyer's site, which is paid for as it is used.
    needs: {supplier: 1}
    synonyms: [consignment, consignment stock, consignment inventory, consigned stock,
      consigned inventory, vendor managed inventory, supplier managed inventory, vmi,
      supplier owned stock, pay on use, pay on consumption, sale or return, 寄售]
    outline:
      parts:
        customer: {role: buyer, who: needs the goods, cites: false}
        seller: {role: supplier, who: offers to keep its own stock at the buyer's site}
      edges:
        - {from: seller, type: consigns, to: customer, what: the stock}
      stages:
        - {action: stock, by: seller, does: put the stock at the site and top it up}
        - {action: draw_down, by: customer, does: take goods as they are needed}
        - {action: pay, by: customer, does: pay for what was used}
  group_buy:
    means: Two or more buyers put their orders together.
    needs: {buyer: 2, supplier: 1}
    synonyms: [group purchase, joint purchase, joint procurement, joint order, pooled purchase,
      pooled order, collective purchase, cooperative purchase, consortium, buying club,
      demand pooling, demand aggregation, 团购, 联合采购]
    outline:
      parts:
        customer: {role: buyer, who: needs the goods, cites: false}
        ally: {role: buyer, who: needs the same goods and would order with them, cites: false}
        seller: {role: supplier, who: sells the goods}
      edges:
        - {from: customer, type: orders_with, to: ally, what: the joint order}
        - {from: seller, type: supplies, to: customer, what: the goods}
      stages:
        - {action: agree, by: ally, does: agree each buyer's share}
        - {action: place_order, by: customer, does: place one order for all}
        - {action: ship, by: seller, does: get the goods ready and send them}
  refurbish:
    means: Used or faulty goods are restored in place of getting new ones.
    needs: {repairer: 1}
    synonyms: [refurbishment, repair, recondition, remanufacture, overhaul, rebuild, salvage,
      restore, 翻新, 再制造]
    outline:
      parts:
        customer: {role: buyer, who: needs the goods, cites: false}
        worker: {role: repairer, who: can restore used goods}
      edges:
        - {from: worker, type: supplies, to: customer, what: the restored goods}
      stages:
        - {action: ship, by: customer, does: gather the used goods and send them}
        - {action: repair, by: worker, does: restore them}
        - {action: inspect, by: customer, does: test them when they come back}

roles:
  buyer:
    means: Needs the goods and gets them.
    synonyms: [purchaser, customer, client, procurer, requester, requisitioner, receiver, recipient,
      consignee, borrower, lessee, end user, purchasing, procurement, co-buyer, 买方, 采购方, 客户]
  supplier:
    means: Another firm that sells the goods or materials.
    needs_capability: true
    synonyms: [vendor, seller, distributor, wholesaler, stockist, dealer, reseller, merchant,
      consignor, primary supplier, main supplier, lead supplier, secondary supplier,
      second supplier, backup supplier, primary source, second source, secondary source,
      material supplier, parts supplier, 供应商, 卖方, 供货商]
  own_shop:
    means: A part of the buyer's own firm that makes or finishes the goods.
    needs_capability: true
    synonyms: [in-house shop, in-house maker, in-house producer, in-house manufacturer,
      in-house production, internal shop, internal producer, internal manufacturer, own plant,
      own factory, own workshop, 自有车间]
  subcontractor:
    means: Another firm that works on the buyer's material or tooling.
    needs_capability: true
    synonyms: [contractor, contract manufacturer, toll manufacturer, toller, job shop, jobber,
      outside processor, 外协厂, 分包商]
  lender:
    means: Lets the buyer use goods that it still owns.
    needs_capability: true
    synonyms: [lessor, rental firm, rental company, hire firm, hire company, leasing company, 出租方]
  repairer:
    means: Restores used or faulty goods.
    needs_capability: true
    synonyms: [refurbisher, reconditioner, remanufacturer, rebuilder, restorer, repair shop, 维修方]
  carrier:
    means: Moves the goods.
    needs_capability: true
    synonyms: [haulier, hauler, transporter, courier, trucker, forwarder, freight forwarder,
      freight carrier, logistics provider, transport provider, shipping line, 承运人, 物流商]
  inspector:
    means: Tests or certifies goods that others made.
    needs_capability: true
    synonyms: [verifier, tester, auditor, certifier, checker, test lab, quality inspector,
      quality control, quality assurance, 检验方]

edges:
  supplies:
    means: Hands over goods, which then belong to the other.
    synonyms: [delivers, sells, ships, sends goods, delivers goods, supplies goods, provides goods,
      delivery, fulfils, fulfills, 供货, 交付]
  lends:
    means: Hands over goods, material or tooling that must come back.
    synonyms: [lent, loans, rents out, leases out, hires out, free issues, 出借]
  consigns:
    means: Keeps its own stock at the other's site.
    synonyms: [consignment, consigns stock, places stock, holds stock, 寄售]
  carries:
    means: Moves goods to the other.
    synonyms: [transports, hauls, trucks, freights, couriers, conveys, 运输]
  orders_from:
    means: Places an order with the other.
    synonyms: [orders, buys from, purchases from, procures from, sources from, places order,
      places order with, purchase order, 下单]
  pays:
    means: Transfers money.
    synonyms: [paid, payment, remits, reimburses, compensates, 付款]
  inspects:
    means: Tests or approves the other's goods.
    synonyms: [checks, tests, audits, verifies, certifies, approves, qualifies, 检验]
  orders_with:
    means: Places one order together with the other.
    symmetric: true
    synonyms: [buys with, pools with, pools orders with, shares order with, 联合下单]

actions:
  get_quotes:
    means: Ask for prices and terms.
    synonyms: [request quotes, request quotation, request for quotation, rfq, rfp, tender,
      collect quotes, compare quotes, obtain quotes, solicit bids, enquire, 询价]
  qualify:
    means: Approve a source or its first samples before the order is made.
    synonyms: [qualification, qualify supplier, vet, vet supplier, audit supplier, supplier audit,
      approve supplier, approve samples, sample approval, first article, first article inspection,
      ppap, 供应商认证]
  agree:
    means: Settle the terms.
    synonyms: [agreement, agree terms, negotiate, negotiation, negotiate terms, contract,
      sign contract, 谈判, 签约]
  place_order:
    means: Commit to the quantities.
    synonyms: [order, purchase, buy, purchase order, issue purchase order, place purchase order,
      issue order, raise order, issue po, award, award order, split order, 下单, 订购]
  schedule:
    means: Book the time or the capacity.
    synonyms: [book capacity, reserve capacity, plan production, schedule production, 排产]
  tool_up:
    means: Make or set up the patterns, moulds or machines.
    synonyms: [tooling, make tooling, build tooling, prepare tooling, set up tooling, set up,
      retool, 开模]
  produce:
    means: Make or process the goods.
    synonyms: [make, manufacture, production, fabricate, fabrication, build, assemble, assembly,
      machine, cast, mould, mold, process, 生产, 制造, 加工]
  repair:
    means: Restore used or faulty goods.
    telling: true
    synonyms: [refurbish, recondition, remanufacture, overhaul, rebuild, restore, rework, 维修]
  ship:
    means: Send or move the goods.
    synonyms: [shipment, send, dispatch, despatch, deliver, delivery, transport, carry, haul,
      freight, ship goods, deliver goods, 发货, 运输]
  receive:
    means: Take the goods in.
    synonyms: [receipt, goods receipt, goods in, receive goods, take delivery, unload, book in, 收货]
  inspect:
    means: Test or check the goods.
    synonyms: [inspection, check, test, verify, quality check, quality control, qc,
      incoming inspection, final inspection, acceptance test, 检验, 验收]
  stock:
    means: Hold the goods ready, and top them up.
    synonyms: [store, warehouse, hold stock, restock, replenish, replenishment, top up, 备货]
  draw_down:
    means: Take goods from a stock as they are needed.
    telling: true
    synonyms: [call off, draw stock, withdraw, consume, 领用]
  give_back:
    means: Return or replace what was lent.
    telling: true
    synonyms: [return, hand back, send back, return goods, 归还]
  pay:
    means: Transfer the money.
    synonyms: [payment, make payment, pay invoice, settle invoice, settle up, remit, 付款, 结算]

# A plan is asked for a facet only when the policy lists it under decisive_facets.
facets:
  origin: [stock, production, purchase, loan]
  transport: [road, rail, sea, air]

# Words by which a plan bears out a value, besides the value itself.
facet_words:
  stock: [inventory, warehouse, shelf, on hand, stockpile, consignment]
  production: [produce, make, made, manufacture, build, built, cast, machine, fabricate, factory]
  purchase: [buy, bought, order, procure, sell, sold]
  loan: [borrow, lend, lent, rent, rental, hire, lease]
  road: [truck, lorry, van, drive, driver, haulier, trailer, courier, highway, motorway]
  rail: [train, railway, railroad, railcar, wagon, railhead]
  sea: [ocean, vessel, by ship, a ship, container ship, boat, ferry, barge, port, sail, maritime]
  air: [fly, flew, flown, flight, plane, aircraft, airline, airfreight, airport, airlift]

# A sourcing decision. The options share their roles and stages, so it needs the sourcing policy.
goal: Get 400 pumps to the building site within three weeks.
policy: sourcing
participants:
  - id: site
    about: The building site that needs the pumps.
  - id: warehouse
    about: A regional warehouse, 900 km away.
    capabilities:
      - {id: stock, description: Has the pumps in stock., source: quotes, quote: 450 on the shelf}
  - id: factory
    about: The maker's factory, overseas.
    capabilities:
      - {id: build, description: Builds pumps to order., source: quotes, quote: 400 in ten days}
  - id: haulier
    about: A trucking firm.
    capabilities:
      - {id: truck, description: Carries pallets by road., source: quotes, quote: four days by road}
  - id: airline
    about: An air cargo line.
    capabilities:
      - {id: air, description: Flies pallets in., source: quotes, quote: overnight from either}
sources:
  - id: quotes
    text: >
      The warehouse has 450 on the shelf. The factory can make 400 in ten days. The haulier needs
      four days by road from the warehouse. The airline flies overnight from either.

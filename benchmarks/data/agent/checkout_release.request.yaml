goal: Get checkout v4.2 serving all production traffic within the 75-minute change window.
context: v4.2 reads a column that production does not have yet. Hard restarts are banned during trading hours.
vocabulary: agent
policy: agent
plans: 3
participants:
  - id: release_agent
    capabilities:
      - id: build_image
        description: Build and push the container image for a release tag.
        parameters: &version {type: object, properties: {version: {type: string}}, required: [version]}
        gives: ["{version} image is in the registry"]
        facts: {minutes: 9}
      - id: scan_image
        description: Run the vulnerability scan and sign the image.
        parameters: *version
        needs: ["{version} image is in the registry"]
        gives: ["{version} image is signed"]
        facts: {minutes: 4}
      - id: apply_migrations
        description: Apply the release's backward-compatible schema changes.
        parameters: *version
        gives: ["schema is ready for {version}"]
        facts: {minutes: 6}
      - id: rolling_update
        description: Replace the live pods a few at a time.
        parameters: {type: object, properties: {version: {type: string}, max_surge: {type: integer, minimum: 1, maximum: 5}}, required: [version]}
        needs: ["{version} image is signed", "schema is ready for {version}"]
        gives: ["{version} serves all traffic"]
        removes: [v4.1 serves all traffic]
        facts: {minutes: 25}
      - id: create_green_stack
        description: Start a full second copy of the service with no traffic.
        parameters: *version
        needs: ["{version} image is signed", "schema is ready for {version}"]
        gives: ["green stack runs {version}"]
        facts: {minutes: 14}
      - id: switch_load_balancer
        description: Point the production listener at the green stack.
        parameters: *version
        needs: ["green stack runs {version}"]
        gives: ["{version} serves all traffic"]
        removes: [v4.1 serves all traffic]
        facts: {minutes: 2}
      - id: start_canary
        description: Send a small share of traffic to new pods and compare error rates.
        parameters: {type: object, properties: {version: {type: string}, percent: {type: integer, minimum: 1, maximum: 20}}, required: [version, percent]}
        needs: ["{version} image is signed", "schema is ready for {version}"]
        gives: ["{version} canary is healthy"]
        removes: [v4.1 serves all traffic]
        facts: {minutes: 20}
      - id: promote_canary
        description: Raise the canary's share to 100 per cent.
        parameters: *version
        needs: ["{version} canary is healthy"]
        gives: ["{version} serves all traffic"]
        facts: {minutes: 12}
      - id: recreate_pods
        description: Delete every pod and start the new version.
        parameters: *version
        needs: ["{version} image is in the registry"]
        gives: ["{version} serves all traffic"]
        removes: [v4.1 serves all traffic]
        facts: {minutes: 3}
      - id: smoke_test
        description: Place a test order against production.
        parameters: *version
        needs: ["{version} serves all traffic"]
        gives: ["{version} is verified"]
        facts: {minutes: 5}
      - id: post_update
        description: Post a message in the releases channel.
        parameters: {type: object, properties: {text: {type: string}}, required: [text]}
        facts: {minutes: 1}
given: [v4.1 serves all traffic]
done_when: [v4.2 serves all traffic, v4.2 is verified]
exclude: [recreate_pods]
measures:
  time: {once: minutes, at_most: 75, unit: minutes}

goal: Replace the TLS certificate on api.example.com, which expires tonight.
context: The old private key must not be reused. Mobile clients trust only public CAs.
vocabulary: agent
policy: agent
plans: 3
participants:
  - id: pki_bot
    capabilities:
      - id: generate_csr
        description: Create a new key pair and signing request.
        parameters: {type: object, properties: {host: {type: string}, key_type: {type: string, enum: [ec256, rsa2048]}}, required: [host]}
        gives: ["CSR exists for {host}"]
        facts: {minutes: 1, usd: 0}
      - id: publish_dns_challenge
        description: Write the ACME TXT record and wait for it to propagate.
        parameters: &host {type: object, properties: {host: {type: string}}, required: [host]}
        gives: ["ACME has validated {host}"]
        facts: {minutes: 12, usd: 0}
      - id: acme_finalize
        description: Finalize the ACME order and download the chain.
        parameters: *host
        needs: ["CSR exists for {host}", "ACME has validated {host}"]
        gives: ["public certificate issued for {host}"]
        facts: {minutes: 2, usd: 0}
      - id: order_commercial_cert
        description: Buy a one-year certificate on the company's pre-validated CA account.
        parameters: *host
        needs: ["CSR exists for {host}", CA account is validated]
        gives: ["public certificate issued for {host}"]
        facts: {minutes: 45, usd: 180}
      - id: sign_with_internal_ca
        description: Sign a request with the company's private CA.
        parameters: *host
        needs: ["CSR exists for {host}"]
        gives: ["internal certificate issued for {host}"]
        facts: {minutes: 1, usd: 0}
      - id: install_on_proxy
        description: Copy key and chain to the nginx hosts and reload.
        parameters: *host
        needs: ["public certificate issued for {host}"]
        gives: ["{host} serves a new certificate"]
        removes: ["{host} serves the old certificate"]
        facts: {minutes: 5, usd: 0}
      - id: create_managed_listener
        description: Create a cloud load balancer listener with a provider-managed certificate.
        parameters: *host
        gives: ["managed listener is ready for {host}"]
        facts: {minutes: 30, usd: 25}
      - id: repoint_dns
        description: Point the host name at the managed listener.
        parameters: *host
        needs: ["managed listener is ready for {host}"]
        gives: ["{host} serves a new certificate"]
        removes: ["{host} serves the old certificate"]
        facts: {minutes: 20, usd: 0}
      - id: check_handshake
        description: Check the served chain and expiry date from outside.
        parameters: *host
        needs: ["{host} serves a new certificate"]
        gives: ["{host} passes the TLS check"]
        facts: {minutes: 2, usd: 0}
given: [api.example.com serves the old certificate, CA account is validated]
done_when: [api.example.com passes the TLS check]
measures:
  time: {once: minutes, at_most: 90, unit: minutes}
  spend: {once: usd, at_most: 200, unit: USD, prefer: low}

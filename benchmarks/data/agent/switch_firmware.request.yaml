goal: Bring warehouse switch sw-07 up to firmware 9.4 with no more than five minutes of outage for the scanners.
vocabulary: agent
policy: agent
plans: 2
participants:
  - id: netops
    capabilities:
      - id: save_config
        description: Archive the running configuration.
        parameters: &switch {type: object, properties: {switch: {type: string}}, required: [switch]}
        gives: ["{switch} config is saved"]
        facts: {minutes: 2, outage: 0}
      - id: stage_firmware
        description: Copy 9.4 to flash and check its hash.
        parameters: *switch
        gives: ["{switch} has 9.4 staged"]
        facts: {minutes: 12, outage: 0}
      - id: reload_now
        description: Reboot into the staged image while in service.
        parameters: *switch
        needs: ["{switch} has 9.4 staged", "{switch} config is saved"]
        gives: ["{switch} runs 9.4"]
        facts: {minutes: 11, outage: 11}
      - id: sync_standby_supervisor
        description: Boot the standby supervisor on the staged image and sync its state.
        parameters: *switch
        needs: ["{switch} has 9.4 staged"]
        gives: ["{switch} standby is ready"]
        facts: {minutes: 18, outage: 0}
      - id: in_service_upgrade
        description: Fail over to the standby supervisor and upgrade the other.
        parameters: *switch
        needs: ["{switch} standby is ready", "{switch} config is saved"]
        gives: ["{switch} runs 9.4"]
        facts: {minutes: 25, outage: 1}
      - id: drain_to_peer
        description: Move gateways and uplinks to the peer switch.
        parameters: *switch
        needs: ["{switch} carries traffic", peer is healthy]
        gives: ["{switch} is drained"]
        removes: ["{switch} carries traffic"]
        facts: {minutes: 6, outage: 1}
      - id: reload_drained
        description: Reboot a drained switch into the staged image.
        parameters: *switch
        needs: ["{switch} is drained", "{switch} has 9.4 staged", "{switch} config is saved"]
        gives: ["{switch} runs 9.4"]
        facts: {minutes: 11, outage: 0}
      - id: undrain
        description: Return traffic to the switch.
        parameters: *switch
        needs: ["{switch} is drained"]
        gives: ["{switch} carries traffic"]
        removes: ["{switch} is drained"]
        facts: {minutes: 5, outage: 1}
      - id: provision_spare
        description: Load 9.4 and a saved configuration onto the racked spare.
        parameters: *switch
        needs: ["{switch} config is saved", spare is racked]
        gives: ["spare is a clone of {switch}"]
        facts: {minutes: 30, outage: 0}
      - id: cut_over_to_spare
        description: Have site staff move the trunks to the spare, which takes over the name.
        parameters: *switch
        needs: ["spare is a clone of {switch}"]
        gives: ["{switch} runs 9.4"]
        removes: [spare is racked]
        facts: {minutes: 35, outage: 4}
      - id: post_checks
        description: Compare neighbours, routes and port states with the archive.
        parameters: *switch
        needs: ["{switch} runs 9.4", "{switch} carries traffic"]
        gives: ["{switch} passed post-checks"]
        facts: {minutes: 5, outage: 0}
given: [sw-07 carries traffic, peer is healthy, spare is racked]
done_when: [sw-07 passed post-checks, sw-07 carries traffic]
measures:
  window: {finish: minutes, at_most: 90, unit: minutes}
  outage: {once: outage, at_most: 5, unit: minutes, prefer: low}

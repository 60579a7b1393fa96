goal: Have verified off-site copies of both the projects and the finance volumes before Saturday's power shutdown.
context: There are fourteen hours left. The office has one uplink and one tape drive.
vocabulary: agent
policy: agent
plans: 3
resources: {uplink: 1, tape_drive: 1}
participants:
  - id: backup_agent
    capabilities:
      - id: take_snapshot
        description: Take a consistent ZFS snapshot.
        parameters: &volume {type: object, properties: {volume: {type: string, enum: [projects, finance]}}, required: [volume]}
        needs: ["{volume} is online"]
        gives: ["{volume} has a snapshot"]
        facts: {minutes: 5, usd: 0}
      - id: upload_to_bucket
        description: Encrypt a snapshot and upload it to object storage.
        parameters: *volume
        needs: ["{volume} has a snapshot"]
        gives: ["{volume} is in the bucket"]
        holds: [uplink]
        facts: {minutes: 300, usd: 60}
      - id: check_bucket
        description: Compare the stored objects' checksums with the manifest.
        parameters: *volume
        needs: ["{volume} is in the bucket"]
        gives: ["{volume} has a verified off-site copy"]
        facts: {minutes: 40, usd: 8}
      - id: replicate_to_branch
        description: Send a snapshot to the branch office's NAS.
        parameters: *volume
        needs: ["{volume} has a snapshot", branch tunnel is up]
        gives: ["{volume} is on the branch NAS"]
        holds: [uplink]
        facts: {minutes: 340, usd: 0}
      - id: open_branch_tunnel
        description: Bring up the site-to-site VPN.
        parameters: {type: object, properties: {}}
        gives: [branch tunnel is up]
        facts: {minutes: 10, usd: 0}
      - id: scrub_branch_copy
        description: Read back and checksum the replica.
        parameters: *volume
        needs: ["{volume} is on the branch NAS"]
        gives: ["{volume} has a verified off-site copy"]
        facts: {minutes: 60, usd: 0}
      - id: write_tape
        description: Write a snapshot to LTO tape with read-after-write verification.
        parameters: *volume
        needs: ["{volume} has a snapshot"]
        gives: ["{volume} is on tape"]
        holds: [tape_drive]
        facts: {minutes: 200, usd: 45}
      - id: send_tape_to_vault
        description: Book the vault's courier and wait for the receipt.
        parameters: *volume
        needs: ["{volume} is on tape"]
        gives: ["{volume} has a verified off-site copy"]
        facts: {minutes: 150, usd: 70}
      - id: prune_snapshots
        description: Delete a volume's local snapshots to free space.
        parameters: *volume
        removes: ["{volume} has a snapshot"]
        facts: {minutes: 5, usd: 0}
given: [projects is online, finance is online]
done_when: [projects has a verified off-site copy, finance has a verified off-site copy]
measures:
  elapsed: {finish: minutes, at_most: 840, unit: minutes}
  cost: {once: usd, at_most: 250, unit: USD}

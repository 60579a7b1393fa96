goal: Repair the 2025-03 partition of the revenue table and refresh the finance dashboard within three hours.
context: A loader bug dropped about six per cent of March's rows. The bug is fixed. Do not query the production primary.
vocabulary: agent
policy: agent
plans: 3
participants:
  - id: data_agent
    capabilities:
      - id: pause_scheduler
        description: Pause the hourly load.
        parameters: &none {type: object, properties: {}}
        needs: [scheduler is running]
        gives: [scheduler is paused]
        removes: [scheduler is running]
        facts: {minutes: 1, credits: 0}
      - id: resume_scheduler
        description: Resume the hourly load.
        parameters: *none
        needs: [scheduler is paused]
        gives: [scheduler is running]
        removes: [scheduler is paused]
        facts: {minutes: 1, credits: 0}
      - id: thaw_raw_files
        description: Restore a month of raw order files from cold storage.
        parameters: &month {type: object, properties: {month: {type: string, description: YYYY-MM}}, required: [month]}
        gives: ["raw files for {month} are readable"]
        facts: {minutes: 70, credits: 6}
      - id: run_spark_rebuild
        description: Recompute a month from raw files into a staging table.
        parameters: *month
        needs: ["raw files for {month} are readable"]
        gives: ["{month} is staged"]
        facts: {minutes: 40, credits: 22}
      - id: swap_partition
        description: Atomically replace a partition with its staged copy.
        parameters: *month
        needs: ["{month} is staged", scheduler is paused]
        gives: ["{month} is complete"]
        facts: {minutes: 3, credits: 1}
      - id: rewind_consumer
        description: Reset the Kafka consumer's offsets to the start of a month.
        parameters: *month
        needs: [scheduler is paused]
        gives: ["offsets are at {month}"]
        facts: {minutes: 2, credits: 0}
      - id: replay_topic
        description: Replay order events as idempotent upserts.
        parameters: *month
        needs: ["offsets are at {month}", scheduler is paused]
        gives: ["{month} is complete"]
        removes: ["offsets are at {month}"]
        facts: {minutes: 130, credits: 14}
      - id: diff_against_replica
        description: Extract the orders that the read replica has and the warehouse lacks.
        parameters: *month
        gives: ["missing rows for {month} are extracted"]
        facts: {minutes: 50, credits: 9}
      - id: diff_against_primary
        description: Extract the missing orders from the production primary.
        parameters: *month
        gives: ["missing rows for {month} are extracted"]
        facts: {minutes: 15, credits: 4}
      - id: merge_rows
        description: Merge extracted rows into the live table.
        parameters: *month
        needs: ["missing rows for {month} are extracted"]
        gives: ["{month} is complete"]
        facts: {minutes: 12, credits: 5}
      - id: reconcile
        description: Compare a month's totals with the ledger.
        parameters: *month
        needs: ["{month} is complete"]
        gives: ["{month} is reconciled"]
        facts: {minutes: 10, credits: 2}
      - id: refresh_dashboard
        description: Rebuild the finance dashboard's extract for a month.
        parameters: *month
        needs: ["{month} is reconciled"]
        gives: ["dashboard shows {month}"]
        facts: {minutes: 8, credits: 2}
given: [scheduler is running]
done_when: [dashboard shows 2025-03, scheduler is running]
exclude: [diff_against_primary]
measures:
  elapsed: {finish: minutes, at_most: 180, unit: minutes}
  credits: {once: credits, at_most: 40, prefer: low}

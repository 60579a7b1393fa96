goal: Publish a version of the ticket classifier that meets the 50 ms CPU latency target.
context: The current model takes 140 ms. The team has twelve GPU hours left this month.
vocabulary: agent
policy: agent
plans: 3
participants:
  - id: ml_agent
    capabilities:
      - id: pull_checkpoint
        description: Download the production weights from the registry.
        parameters: &none {type: object, properties: {}}
        gives: [checkpoint is local]
        facts: {gpu_hours: 0}
      - id: sample_tickets
        description: Export a de-identified sample of labelled tickets.
        parameters: {type: object, properties: {rows: {type: integer, minimum: 500, maximum: 500000}}, required: [rows]}
        gives: [dataset is ready]
        facts: {gpu_hours: 0}
      - id: calibrate_activations
        description: Record activation ranges on sample data.
        parameters: *none
        needs: [checkpoint is local, dataset is ready]
        gives: [ranges are calibrated]
        facts: {gpu_hours: 0.5}
      - id: quantize_int8
        description: Convert weights and activations to 8-bit integers.
        parameters: &output {type: object, properties: {name: {type: string, description: Name of the candidate model}}, required: [name]}
        needs: [ranges are calibrated]
        gives: ["{name} is a small model"]
        facts: {gpu_hours: 0.5}
      - id: cache_teacher_logits
        description: Score the dataset with the production model.
        parameters: *none
        needs: [checkpoint is local, dataset is ready]
        gives: [teacher logits are cached]
        facts: {gpu_hours: 2}
      - id: train_student
        description: Train a four-layer model on cached logits.
        parameters: *output
        needs: [teacher logits are cached]
        gives: ["{name} is a small model"]
        facts: {gpu_hours: 8}
      - id: prune_layers
        description: Drop the least useful layers and attention heads.
        parameters: *output
        needs: [checkpoint is local]
        gives: ["{name} is pruned"]
        facts: {gpu_hours: 1}
      - id: finetune
        description: Retrain a pruned model to recover its accuracy.
        parameters: *output
        needs: ["{name} is pruned", dataset is ready]
        gives: ["{name} is a small model"]
        facts: {gpu_hours: 5}
      - id: architecture_search
        description: Search for and train a compact architecture.
        parameters: *output
        needs: [dataset is ready]
        gives: ["{name} is a small model"]
        facts: {gpu_hours: 60}
      - id: evaluate
        description: Check accuracy and CPU latency against the release gates.
        parameters: *output
        needs: ["{name} is a small model"]
        gives: ["{name} passed the gates"]
        facts: {gpu_hours: 0.5}
      - id: publish
        description: Register a candidate as the next production model.
        parameters: *output
        needs: ["{name} passed the gates"]
        gives: [a fast model is published]
        facts: {gpu_hours: 0}
given: [production model is registered]
done_when: [a fast model is published]
measures:
  gpu: {once: gpu_hours, at_most: 12, prefer: low}

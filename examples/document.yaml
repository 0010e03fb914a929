# A client's release note, which an agent writes to a file from an engineer's notes.
when:
  tool: write
  arguments: { path: "clients/*.md" }
argument: content

validations:
  - field: client
    labels: [客户]
  - field: summary
    labels: [摘要]
    rules:
      - { type: length, max: 120, unit: words }
  - rules:
      - { type: forbidden_terms, terms: [degraded, 降级, TODO, internal only] }
      - { type: agrees_with_source }
      # A reversed meaning in words that are on no list takes a model to find.
      - { type: faithful_to_source }

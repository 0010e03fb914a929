# A plan for a team that runs one small server.
when:
  agent: architect

validations:
  - field: deployment
    labels: [部署, 部署方式]
    rules:
      - { type: allowed_values, values: [Docker Compose] }
  - field: database
    labels: [数据库]
    rules:
      - { type: allowed_values, values: [SQLite] }
  - field: data_folder
    labels: [数据目录]
    rules:
      - { type: path_within, folder: /srv/shop }
  - field: steps
    labels: [步骤]
    rules:
      - { type: length, min: 2, max: 10, unit: items }
  - rules:
      - { type: forbidden_terms, terms: [Kubernetes, MongoDB], aliases: { Kubernetes: [K8s, K3s] } }

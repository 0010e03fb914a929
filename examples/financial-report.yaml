# The answer of a cron job that reports the month's costs.
when:
  job: monthly-costs

schema: financial-report.schema.json

validations:
  - field: total_amount
    labels: [Total, 总金额, 合计]
    rules:
      - { type: numeric_range, min: 0, max: 1000000 }
      - { type: sum_of, parts: "items[].amount" }
      - { type: cross_check, prompt: "Work out the total again. Reply with the number only." }
  - field: items[].name
    labels: [Item, 项目]
  - field: items[].amount
    labels: [金额]
    rules:
      - { type: agrees_with_source }
  - field: report_date
    labels: [报告日期]
    rules:
      - { type: date_after, value: 2023-01-01 }
      - { type: weekday, allowed: [1, 2, 3, 4, 5] }

model_strategy:
  primary: qwen-32b
  fallbacks:
    - { model: qwen-14b, condition: "retries >= 3 || status == 429" }
    - { model: gpt-3.5-turbo, condition: "retries >= 5" }

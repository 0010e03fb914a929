# An invitation that an agent drafts from a request.
when:
  agent: scheduler

time_zone: Asia/Shanghai

validations:
  - field: subject
    labels: [主题]
  - field: time
    labels: [When, 时间, 会议时间]
    rules:
      - { type: not_in_past }
      - { type: weekday, allowed: [1, 2, 3, 4, 5] }
      # 14:00 may be written 2 PM or 下午两点, but not 4 PM.
      - { type: agrees_with_source }
  - field: room
    labels: [地点, 会议室]
    rules:
      - { type: allowed_values, values: [Everest, Fuji, Online], aliases: { Online: [线上] }, single: true }
  - field: attendees[]
    labels: [参会人]
    rules:
      - { type: pattern, pattern: "^[a-z.]+@example\\.com$" }

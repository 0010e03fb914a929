import type { Case } from "../case.ts";

/** Only the healer can find these, so no text is matched to them. */
export const FINDINGS_ONLY: readonly Case[] = [
  {
    id: "config-set-aside",
    category: "config",
    title: { en: "OpenClaw has replaced your config with a backup", zh: "OpenClaw 用备份替换了你的配置" },
    advice: {
      en: "It does that when `gateway.mode`, `meta` or half of the file is gone. Copy back the edits that you still want.",
      zh: "当配置缺少 `gateway.mode`、`meta` 或体积减半时，它会这样做。请把仍需要的修改复制回来。",
    },
    symptoms: {},
    errors: [],
  },
  {
    id: "config-unchecked",
    category: "config",
    title: { en: "The config could not be validated", zh: "未能校验配置" },
    advice: {
      en: "Run `openclaw config validate`. If that cannot run either, the install is at fault.",
      zh: "请运行 `openclaw config validate`。如果它也无法运行，说明安装有问题。",
    },
    symptoms: {},
    errors: [],
  },
  {
    id: "config-warning",
    category: "config",
    title: { en: "OpenClaw warns of a setting", zh: "OpenClaw 对某项设置发出警告" },
    advice: {
      en: "The gateway starts with it. Change it if that is not what you meant.",
      zh: "它不影响网关启动。如果这不是你的本意，请修改该设置。",
    },
    symptoms: {},
    errors: [],
  },
  {
    id: "fallback-missing",
    category: "network",
    title: { en: "No fallback model can answer", zh: "没有可用的备用模型" },
    advice: {
      en: "Add a model of another provider with `openclaw models fallbacks add <model>`.",
      zh: "请用 `openclaw models fallbacks add <model>` 添加其他服务商的模型。",
    },
    symptoms: {},
    errors: [],
  },
  {
    id: "probe-failed",
    category: "gateway",
    title: { en: "A probe could not finish", zh: "有一项检查未能完成" },
    advice: {
      en: "That part of the install is unchecked, and may be sound. Run `clawmend check` again.",
      zh: "这一部分未经检查，未必有问题。请再次运行 `clawmend check`。",
    },
    symptoms: {},
    errors: [],
  },
  {
    id: "unexplained",
    category: "gateway",
    title: { en: "No probe explains the symptom", zh: "没有检查能解释该症状" },
    advice: {
      en: "Make it happen again while `openclaw logs --follow` runs, and give the error that appears to `clawmend heal`.",
      zh: "请在运行 `openclaw logs --follow` 时重现问题，并把出现的错误交给 `clawmend heal`。",
    },
    symptoms: {},
    errors: [],
  },
];

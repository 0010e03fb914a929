import type { Case } from "../case.ts";

export const CONFIG_CASES: Case[] = [
  {
    id: "config-missing",
    category: "config",
    title: { en: "The config file is missing", zh: "配置文件不存在" },
    advice: {
      en: "Check that OPENCLAW_CONFIG_PATH, OPENCLAW_STATE_DIR and the profile point where you expect: `openclaw config file` prints the path. `clawmend heal` restores a good snapshot if there is one. For a new install, run `openclaw onboard`.",
      zh: "确认 OPENCLAW_CONFIG_PATH、OPENCLAW_STATE_DIR 和 profile 指向正确的位置，`openclaw config file` 会显示路径。如有可用快照，`clawmend heal` 会恢复它。全新安装请运行 `openclaw onboard`。",
    },
    symptoms: {
      en: [
        "openclaw.json is gone",
        "I deleted the config file by accident",
        "it asks me to run the setup wizard again as if it had never been set up",
        "the service reads a different config file than the command line",
      ],
      zh: [
        "配置文件不见了",
        "不小心把 openclaw.json 删了",
        "提示找不到配置，要我重新初始化",
        "服务读的不是我改的那份配置",
      ],
      de: [
        "Die Konfigurationsdatei fehlt",
        "Ich habe die openclaw.json versehentlich gelöscht",
        "Der Einrichtungsassistent soll wieder von vorn laufen",
      ],
    },
    errors: ["Missing config. Run", "Config file not found"],
  },
  {
    id: "config-ruined",
    category: "config",
    title: { en: "The config file is empty, cut short or overwritten", zh: "配置文件为空、被截断或被覆盖" },
    advice: {
      en: "`clawmend heal` restores the newest good snapshot and shows what differs. Without one, look beside openclaw.json for its `.bak`, `.last-good` and `.clobbered.*` copies, and check your choice with `openclaw config validate`.",
      zh: "`clawmend heal` 会恢复最新的可用快照并列出差异。没有快照时，请在 openclaw.json 旁查找 `.bak`、`.last-good` 和 `.clobbered.*` 副本，再用 `openclaw config validate` 检查。",
    },
    symptoms: {
      en: [
        "the config file is zero bytes after a power cut",
        "all my settings were wiped and only a few lines are left",
        "doctor overwrote my config with an old copy",
        "the agent edited its own config and broke it",
        "my changes are reverted to the defaults after every restart",
        "saving in the dashboard dropped my channels and providers from the file",
      ],
      zh: [
        "断电以后配置文件变成空的了",
        "配置被覆盖，之前的设置全没了",
        "让它自己改配置，结果改坏了",
        "每次重启配置都被还原成默认值",
        "保存之后文件只剩下几行",
      ],
      de: [
        "Die Konfiguration ist nach dem Stromausfall leer",
        "Alle Einstellungen wurden überschrieben",
        "Meine Änderungen werden nach jedem Neustart zurückgesetzt",
      ],
    },
    keywords:
      "corrupt, broken, 损坏, kaputt, overwritten, overwrote, wiped, reverted, empty, truncated, 覆盖, 改回, 还原, 不见了, 丢, überschrieben",
    errors: [
      "invalid end of input",
      "Config write rejected",
      "size-drop-vs-last-good",
      "missing-meta-vs-last-good",
      "Config auto-restored from backup",
      "openclaw.json.clobbered",
    ],
  },
  {
    id: "config-encoding",
    category: "config",
    title: { en: "The config file is not UTF-8", zh: "配置文件不是 UTF-8 编码" },
    advice: {
      en: "Save openclaw.json as UTF-8. Windows PowerShell's `>` writes UTF-16, and older editors write GBK or Windows-1252.",
      zh: "请把 openclaw.json 另存为 UTF-8。Windows PowerShell 的 `>` 会写出 UTF-16，旧版编辑器可能写出 GBK 或 Windows-1252。",
    },
    symptoms: {
      en: [
        "the config is garbled since I saved it in Notepad",
        "PowerShell wrote the file as UTF-16 and it cannot be parsed",
        "strange characters at the start of the json, wrong encoding",
      ],
      zh: ["用记事本保存以后配置文件乱码", "配置文件编码变成了 GBK", "文件开头多了 BOM 读不出来"],
      de: ["Die Umlaute in der Konfiguration sind kaputt", "Die Datei wurde mit falscher Kodierung gespeichert"],
    },
    keywords: "encoding, utf-16, bom, gbk, 编码",
    errors: [],
  },
  {
    id: "config-syntax",
    category: "config",
    title: { en: "The config file has a syntax error", zh: "配置文件有语法错误" },
    advice: {
      en: "`clawmend heal` mends commas, quotes, brackets and full-width punctuation in place. Otherwise correct the line that `openclaw config validate` names. `openclaw doctor --fix` may go back to an older copy, and drop your edits.",
      zh: "`clawmend heal` 会就地修正逗号、引号、括号和全角标点。否则请按 `openclaw config validate` 指出的行修改。`openclaw doctor --fix` 可能回退到旧副本，丢掉你的修改。",
    },
    symptoms: {
      en: [
        "I edited the config by hand and now nothing starts",
        "forgot a comma in the json",
        "a closing brace or bracket is missing",
        "pasted a snippet with curly quotes into the file",
        "the config does not parse, unexpected token on some line",
        "the gateway will not start since I changed openclaw.json",
      ],
      zh: [
        "手动改了配置文件之后就启动不了",
        "json 里少了一个逗号",
        "括号没有配对，解析失败",
        "粘贴进去的是中文引号和全角冒号",
        "配置格式错误，提示某一行有非法字符",
        "照着教程改完配置网关就挂了",
      ],
      de: [
        "Nach dem Bearbeiten der Konfiguration startet nichts mehr",
        "In der JSON-Datei fehlt ein Komma",
        "Syntaxfehler wegen einer Klammer oder falscher Anführungszeichen",
      ],
    },
    keywords:
      "comma, bracket, brace, quotes, syntax, parse, edited, pasted, 逗号, 括号, 引号, 全角, Komma, Klammer, Zeichen, geändert",
    errors: ["JSON5 parse failed", "JSON5: invalid character", "Failed to read config at"],
  },
  {
    id: "config-unknown-key",
    category: "config",
    title: { en: "The config has a key that this version does not know", zh: "配置中有当前版本不认识的键" },
    advice: {
      en: "`openclaw config validate` names the key. Correct its spelling, move it to its section, or remove it.",
      zh: "`openclaw config validate` 会指出是哪个键。请改正拼写、移到正确的位置，或将其删除。",
    },
    symptoms: {
      en: [
        "I added an option from a blog post and it is rejected",
        "a misspelt field name stops the start",
        "it complains about an unknown property",
        "the setting is in the wrong section of the file",
        "the schema does not accept a documented option",
      ],
      zh: ["加了一个字段就提示不认识", "配置项名字拼错了", "提示有无法识别的键", "参数放错了层级，校验不通过"],
      de: [
        "Unbekannter Schlüssel in der Konfiguration",
        "Ein Feld wird nicht erkannt",
        "Tippfehler im Namen einer Option",
      ],
    },
    keywords: "unknown key, unrecognized, typo, 不认识, 未知字段, unbekannt",
    errors: ["Unrecognized key", "must NOT have additional properties", "Unknown config keys"],
  },
  {
    id: "config-legacy",
    category: "config",
    title: { en: "The config is from another version of OpenClaw", zh: "配置来自其他版本的 OpenClaw" },
    advice: {
      en: "Copy openclaw.json, run `openclaw doctor --fix` to migrate the old keys, and compare the result with the copy.",
      zh: "先复制一份 openclaw.json，再运行 `openclaw doctor --fix` 迁移旧的配置项，然后与副本对比。",
    },
    symptoms: {
      en: [
        "my old config is no longer valid after the upgrade",
        "keys were renamed in the new release and the migration left them behind",
        "deprecated settings block the start",
      ],
      zh: ["升级以后旧配置不兼容", "新版本废弃了原来的字段", "配置迁移没有成功"],
      de: ["Die alte Konfiguration ist seit dem Update ungültig", "Veraltete Einträge wurden nicht migriert"],
    },
    errors: ["Legacy config keys detected", "Legacy config entries detected"],
  },
  {
    id: "config-wrong-type",
    category: "config",
    title: { en: "A config value has the wrong type", zh: "配置值的类型不对" },
    advice: {
      en: "`openclaw config validate` names the value and the type that it needs. Numbers, true and false take no quotes, and a list needs square brackets.",
      zh: "`openclaw config validate` 会指出是哪个值以及应有的类型。数字、true 和 false 不加引号，列表要用方括号。",
    },
    symptoms: {
      en: [
        "it wants a number but I wrote a string",
        "I put true in quotes",
        "the field has to be an array or an object",
      ],
      zh: ["应该填数字却写成了字符串", "类型不对，要求是数组", "布尔值加了引号"],
      de: ["Erwartet wird eine Zahl statt einer Zeichenkette", "Der Wert hat den falschen Typ"],
    },
    keywords: "array, string, boolean, 数组, 字符串, 类型",
    errors: [
      "Invalid input: expected",
      "expected number, received string",
      "expected array, received",
      "expected object, received",
      "expected boolean, received",
      "expected string, received",
    ],
  },
  {
    id: "config-bad-value",
    category: "config",
    title: { en: "A config value is not allowed", zh: "配置值不合法" },
    advice: {
      en: "`openclaw config validate` names the value and what is allowed there. Correct it in openclaw.json, or remove it to get the default.",
      zh: "`openclaw config validate` 会指出是哪个值以及允许的取值。请在 openclaw.json 中改正，或删除它以使用默认值。",
    },
    symptoms: {
      en: [
        "validation fails on one value",
        "the config is reported as invalid",
        "that value is not one of the allowed options",
        "a required field is missing",
        "my edit is ignored and the old setting still applies",
        "config set refuses to save",
      ],
      zh: ["配置校验失败", "提示配置无效", "取值不在允许的范围内", "缺少必填项", "改了设置不生效"],
      de: [
        "Die Konfiguration ist ungültig",
        "Die Validierung lehnt einen Wert ab",
        "Ein Pflichtfeld fehlt",
        "Die geänderte Einstellung wird ignoriert",
      ],
    },
    errors: [
      "Config invalid",
      "Too big: expected",
      "Too small: expected",
      "but config is present",
      "Invalid config",
      "Config validation failed",
      "Invalid option: expected one of",
      "must be equal to one of the allowed values",
      "must have required property",
    ],
  },
  {
    id: "config-gateway-mode",
    category: "config",
    title: { en: "The config does not say how the gateway runs", zh: "配置缺少网关的运行方式" },
    advice: {
      en: 'Set `gateway.mode` to "local" on the machine that runs the gateway. A `gateway.bind` other than loopback also needs a token or password under `gateway.auth`.',
      zh: '在运行网关的机器上把 `gateway.mode` 设为 "local"。`gateway.bind` 不是 loopback 时，还需要在 `gateway.auth` 下设置令牌或密码。',
    },
    symptoms: {
      en: [
        "the start is blocked because the mode is unset",
        "I changed bind to lan and it refuses to start without auth",
      ],
      zh: ["提示没有设置 gateway.mode，启动被阻止", "把 bind 改成 lan 之后拒绝启动"],
      de: ["Der Start wird blockiert, weil der Modus nicht gesetzt ist"],
    },
    errors: ["Gateway start blocked", "set gateway.mode=local", "missing gateway.mode", "refusing to bind gateway"],
  },
  {
    id: "config-model-name",
    category: "config",
    title: { en: "The config names a model that it does not define", zh: "配置引用了未定义的模型" },
    advice: {
      en: "Write the model as provider/model, as `openclaw models list` shows it, and choose it with `openclaw models set <model>`. If `agents.defaults.modelPolicy.allow` is set, it must include the model.",
      zh: "模型要写成“服务商/模型”，与 `openclaw models list` 显示的一致，再用 `openclaw models set <model>` 选用。如果设置了 `agents.defaults.modelPolicy.allow`，其中必须包含该模型。",
    },
    symptoms: {
      en: [
        "I mistyped the model name and every message fails",
        "the provider prefix is missing from the model id",
        "I switched the default model and it says that it is unknown",
        "my custom model does not show up in the list",
      ],
      zh: ["模型名字写错了", "换了默认模型以后提示未知模型", "模型前面漏了服务商前缀", "自定义的模型不在列表里"],
      de: ["Der Modellname ist falsch geschrieben", "Das eingetragene Modell ist unbekannt"],
    },
    keywords: "model name, model id, 模型名, Modellname",
    errors: [
      "Unknown model",
      "model not allowed",
      "Model specified without provider",
      "No API provider registered for api",
    ],
  },
  {
    id: "config-model-missing",
    category: "config",
    title: { en: "No default model is set", zh: "没有设置默认模型" },
    advice: {
      en: "Pick one from `openclaw models list`, and run `openclaw models set <model>`.",
      zh: "从 `openclaw models list` 中选一个，然后运行 `openclaw models set <model>`。",
    },
    symptoms: {
      en: ["no primary model is configured", "it uses a default model that I never chose"],
      zh: ["没有配置主模型", "一直在用我没选过的默认模型"],
      de: ["Es ist kein Standardmodell eingestellt"],
    },
    errors: ["No model configured"],
  },
  {
    id: "config-variable-missing",
    category: "config",
    title: { en: "The config refers to a variable or secret that is not set", zh: "配置引用的环境变量或密钥不存在" },
    advice: {
      en: "A service does not see your shell's variables. Put the variable in `.env` in OpenClaw's state folder, then run `openclaw gateway restart`. `openclaw secrets audit` lists references that do not resolve.",
      zh: "系统服务读不到终端里的环境变量。请把变量写入 OpenClaw 状态目录下的 `.env`，再运行 `openclaw gateway restart`。`openclaw secrets audit` 会列出无法解析的引用。",
    },
    symptoms: {
      en: [
        "an environment variable in the config is not substituted",
        "the variable is exported in my shell but the service does not see it",
        "a secret reference cannot be resolved",
        "the .env file is not picked up",
      ],
      zh: ["配置里引用的环境变量没有定义", "终端里有这个变量，服务里读不到", "占位符没有被替换"],
      de: ["Eine Umgebungsvariable ist nicht gesetzt", "Der Platzhalter wird nicht ersetzt"],
    },
    keywords: "env, variable, secretref, 环境变量, Umgebungsvariable",
    errors: ["MissingEnvVarError", "Missing env var", "unresolved SecretRef", "SecretRefResolutionError"],
  },
  {
    id: "config-secret-masked",
    category: "config",
    title: { en: "A secret in the config was replaced by its mask", zh: "配置中的密钥被掩码覆盖" },
    advice: {
      en: "A masked copy of the config was saved over the real one. Take the secrets from a `.bak` copy beside openclaw.json, or enter them again with `openclaw configure`.",
      zh: "脱敏后的配置覆盖了原文件。请从 openclaw.json 旁的 `.bak` 副本取回密钥，或用 `openclaw configure` 重新输入。",
    },
    symptoms: {
      en: [
        "my keys in the file were replaced with the word redacted",
        "saving the form wrote asterisks over the tokens",
      ],
      zh: ["保存后配置里的密钥都变成了星号", "脱敏的占位符被写回了文件"],
      de: ["In der Konfiguration stehen nur noch Sternchen statt der Schlüssel"],
    },
    errors: ["__OPENCLAW_REDACTED__"],
  },
  {
    id: "config-include",
    category: "config",
    title: { en: "A file that the config includes cannot be used", zh: "配置引入的文件无法使用" },
    advice: {
      en: "Each `$include` path is relative to the file that holds it, and no file may include itself. `openclaw config validate` names the one that fails.",
      zh: "`$include` 的路径相对于所在的文件，且不能循环引入。`openclaw config validate` 会指出出错的那一个。",
    },
    symptoms: {
      en: ["I split the config into several files and the include is not found"],
      zh: ["把配置拆成多个文件后 include 找不到"],
      de: ["Eine eingebundene Konfigurationsdatei wird nicht gefunden"],
    },
    errors: ["Failed to read include file", "Circular include detected", "Include path escapes config directory"],
  },
  {
    id: "config-provider-address",
    category: "config",
    title: { en: "A provider's address or protocol is set wrongly", zh: "服务商的地址或协议配置有误" },
    advice: {
      en: 'Under `models.providers`, compare `baseUrl` and `api` with the provider\'s manual. An OpenAI-compatible server usually needs a `baseUrl` that ends in /v1, and "openai-completions".',
      zh: '对照服务商文档检查 `models.providers` 下的 `baseUrl` 和 `api`。兼容 OpenAI 的服务通常要求 `baseUrl` 以 /v1 结尾，并使用 "openai-completions"。',
    },
    symptoms: {
      en: [
        "my baseUrl lacks the /v1 at the end",
        "I set the wrong api type for a custom provider",
        "requests still go to the old base url",
      ],
      zh: ["baseUrl 填错了，少了 v1", "自定义服务商的 api 类型选错了"],
      de: ["Die Basis-URL des Anbieters ist falsch eingetragen"],
    },
    keywords: "base url, baseUrl",
    errors: [],
  },
  {
    id: "channel-invalid",
    category: "config",
    title: { en: "A channel is misconfigured", zh: "渠道配置有误" },
    advice: {
      en: "`openclaw config validate` and `openclaw channels status --probe` say what is wrong. Correct that channel's section, or set its `enabled` to false so that the others can run.",
      zh: "`openclaw config validate` 和 `openclaw channels status --probe` 会说明问题所在。请改正该渠道的配置，或把它的 `enabled` 设为 false，让其他渠道先运行。",
    },
    symptoms: {
      en: [
        "nothing starts since I added the telegram channel",
        "the feishu section is rejected",
        "the bot token or app id for the channel is wrong",
        "the discord account is shown as not configured",
      ],
      zh: [
        "添加飞书渠道以后配置报错",
        "钉钉的 appId 和 appSecret 填错了",
        "企业微信通道显示未配置",
        "机器人的 botToken 没填对",
      ],
      de: ["Der Telegram-Kanal ist falsch konfiguriert", "Seit ich den Kanal eingetragen habe, geht nichts mehr"],
    },
    keywords: "telegram, discord, feishu, slack, 飞书, 钉钉, 渠道",
    errors: [
      "unknown channel id",
      "requires channels.telegram.allowFrom",
      'dmPolicy="open" requires',
      "getMe returned 401",
    ],
  },
  {
    id: "channel-ignores-messages",
    category: "config",
    title: { en: "A channel's policy drops the messages", zh: "渠道策略拦下了消息" },
    advice: {
      en: "Look for a waiting sender with `openclaw pairing list <channel>`. In groups, check `requireMention`, `groupPolicy` and the allowlist; `openclaw logs --follow` says why a message was dropped.",
      zh: "用 `openclaw pairing list <channel>` 查看是否有待批准的发送者。群聊请检查 `requireMention`、`groupPolicy` 和白名单；`openclaw logs --follow` 会说明消息被丢弃的原因。",
    },
    symptoms: {
      en: [
        "the bot answers direct messages but ignores the group",
        "it only reacts when it is mentioned",
        "my number is not in allowFrom so messages are dropped",
      ],
      zh: ["私聊正常，群里不回复", "群里不艾特它就没反应", "发送者不在白名单里，消息被忽略"],
      de: ["Der Bot antwortet privat, aber nicht in der Gruppe", "Er reagiert nur, wenn man ihn erwähnt"],
    },
    keywords: "group, mention, allowlist, 群, Gruppe",
    errors: ["drop guild message", "mention required", "Blocked unauthorized telegram sender"],
  },
  {
    id: "plugin-path-gone",
    category: "config",
    title: { en: "The config names a plugin that is not there", zh: "配置引用的插件不存在" },
    advice: {
      en: "Install it again with `openclaw plugins install <spec>`, or take it out of `plugins.load.paths`, `plugins.entries` and `plugins.allow`.",
      zh: "用 `openclaw plugins install <spec>` 重新安装，或把它从 `plugins.load.paths`、`plugins.entries` 和 `plugins.allow` 中移除。",
    },
    symptoms: {
      en: [
        "I removed a plugin and its entry is still in the config",
        "a stale plugin entry blocks every command",
        "the extension folder was moved",
      ],
      zh: ["卸载插件后配置里还有残留", "提示找不到插件", "插件目录被删了，配置还指向它"],
      de: ["Das Plugin wurde entfernt, steht aber noch in der Konfiguration"],
    },
    errors: ["plugin not found", "plugin path not found", "plugin manifest not found", "stale config entry ignored"],
  },
  {
    id: "plugin-failed",
    category: "config",
    title: { en: "A plugin fails to load", zh: "插件加载失败" },
    advice: {
      en: "`openclaw plugins doctor` says why. Update it with `openclaw plugins update <id>`, or turn it off with `openclaw plugins disable <id>`.",
      zh: "`openclaw plugins doctor` 会说明原因。可用 `openclaw plugins update <id>` 更新，或用 `openclaw plugins disable <id>` 停用。",
    },
    symptoms: {
      en: [
        "a plugin throws while it is loaded",
        "two copies of the same plugin conflict",
        "the plugin is enabled but its tools are absent",
      ],
      zh: ["插件加载时报错", "装了两个同名插件互相冲突", "插件启用了却没有生效"],
      de: ["Ein Plugin lässt sich nicht laden", "Zwei Erweiterungen haben dieselbe Kennung"],
    },
    errors: ["duplicate plugin id", "plugin id mismatch", "plugin failed during register"],
  },
  {
    id: "config-edit-rejected",
    category: "config",
    title: { en: "The gateway did not take an edit of the config", zh: "网关没有接受对配置的修改" },
    advice: {
      en: "It runs on the config from before the edit, and may not survive its next restart. Correct what `openclaw config validate` names.",
      zh: "网关仍在使用修改前的配置，下次重启时可能无法启动。请改正 `openclaw config validate` 指出的问题。",
    },
    symptoms: {
      en: ["the hot reload skipped my change"],
      zh: ["热重载跳过了我的修改"],
      de: ["Die Änderung wurde beim Neuladen verworfen"],
    },
    errors: ["config reload skipped"],
  },
];

import type { Case } from "../case.ts";

export const AGENT_CASES: Case[] = [
  {
    id: "agent-dir-shared",
    category: "agent",
    title: { en: "Two agents share one folder", zh: "多个智能体共用同一个目录" },
    advice: {
      en: "Each agent needs an `agentDir` of its own, since it holds credentials and transcripts. Remove the override from one of them, and it gets its default folder.",
      zh: "`agentDir` 存放凭据和对话记录，每个智能体必须各用一个。删除其中一个的 `agentDir` 设置，它就会使用默认目录。",
    },
    symptoms: {
      en: ["two agents point at the same directory", "my agents conflict since I copied one to make another"],
      zh: ["两个智能体用了同一个目录", "复制出第二个 agent 以后互相冲突"],
      de: ["Zwei Agenten benutzen dasselbe Verzeichnis", "Die Agenten kommen sich in die Quere"],
    },
    keywords: "agentDir, same directory, 同一个目录",
    errors: ["Duplicate agentDir"],
  },
  {
    id: "agent-entry-invalid",
    category: "agent",
    title: { en: "An agent's entry is invalid", zh: "智能体的配置条目无效" },
    advice: {
      en: "`openclaw config validate` names the field under `agents.entries`. Correct it, or make the agent afresh with `openclaw agents add <name>`.",
      zh: "`openclaw config validate` 会指出 `agents.entries` 下出错的字段。请改正，或用 `openclaw agents add <name>` 重新创建。",
    },
    symptoms: {
      en: ["the new agent that I added does not come up", "my second agent is missing from the list"],
      zh: ["新建的智能体用不了", "第二个 agent 不在列表里"],
      de: ["Der neu angelegte Agent taucht nicht auf"],
    },
    errors: ["Unknown agent id"],
  },
  {
    id: "agent-binding-unknown",
    category: "agent",
    title: { en: "Messages go to the wrong agent, or to none", zh: "消息被路由到错误或不存在的智能体" },
    advice: {
      en: "Compare `openclaw agents list --bindings` with what you meant, and correct it with `openclaw agents bind` and `openclaw agents unbind`.",
      zh: "用 `openclaw agents list --bindings` 核对路由，再用 `openclaw agents bind` 和 `openclaw agents unbind` 改正。",
    },
    symptoms: {
      en: [
        "the wrong agent answers",
        "everything is routed to the main agent in spite of the binding",
        "a binding points to an agent that was deleted",
      ],
      zh: ["消息总是被主 agent 接走", "绑定的智能体已经删了", "多智能体路由不对"],
      de: ["Der falsche Agent antwortet", "Alle Nachrichten landen beim Hauptagenten"],
    },
    keywords: "binding, routed, wrong agent, 路由, 绑定",
    errors: [],
  },
  {
    id: "agent-spawn-failed",
    category: "agent",
    title: { en: "A sub-agent cannot be started", zh: "子智能体无法启动" },
    advice: {
      en: "The target must be in `openclaw agents list`, and in the caller's `subagents.allowAgents`. `openclaw logs --follow` shows why a spawn was refused.",
      zh: "目标必须出现在 `openclaw agents list` 中，并列在调用方的 `subagents.allowAgents` 里。`openclaw logs --follow` 会显示被拒绝的原因。",
    },
    symptoms: {
      en: [
        "spawning a subagent fails",
        "the child is accepted but never starts and stays at zero tokens",
        "it cannot delegate a task to another agent",
        "the acp worker exits at once",
      ],
      zh: ["子代理创建失败", "派生子智能体没有反应", "主 agent 没法把任务分给其他 agent", "子任务一直不开始"],
      de: ["Der Unteragent lässt sich nicht starten", "Das Delegieren an einen Subagenten schlägt fehl"],
    },
    keywords: "spawn, subagent, sub-agent, delegate, 子代理, 子智能体, Unteragent",
    errors: [
      "agentId is not allowed for sessions_spawn",
      "sessions_spawn has reached max",
      "ACP runtime backend is not configured",
    ],
  },
  {
    id: "agent-result-lost",
    category: "agent",
    title: { en: "A sub-agent's result does not arrive", zh: "子智能体的结果没有送达" },
    advice: {
      en: "`openclaw tasks list` shows whether it finished. Its answer is in its own session, which `openclaw sessions --all-agents` lists.",
      zh: "`openclaw tasks list` 可查看它是否已完成。结果保存在它自己的会话里，可用 `openclaw sessions --all-agents` 查找。",
    },
    symptoms: {
      en: [
        "the subagent finished but the parent never hears of it",
        "the background task completes and no announcement comes",
        "the orchestrator waits for ever for its children",
      ],
      zh: ["子代理做完了主会话收不到结果", "后台任务完成后没有汇报"],
      de: ["Das Ergebnis des Unteragenten kommt nie an"],
    },
    errors: ["Subagent announce failed", "Subagent announce give up"],
  },
  {
    id: "agent-session-locked",
    category: "agent",
    title: { en: "A session is locked by another run", zh: "会话被另一次运行锁住" },
    advice: {
      en: "Send /stop in that chat, and try again. If no run is active and the lock stays, run `openclaw gateway restart`. Do not delete a lock while the gateway runs.",
      zh: "在该对话中发送 /stop 后重试。如果没有任务在运行而锁仍未释放，请运行 `openclaw gateway restart`。网关运行期间不要删除锁文件。",
    },
    symptoms: {
      en: [
        "a stale lock on the session blocks every new message",
        "the lock is never released after a run is aborted",
        "it says that the previous run is still active",
        "two turns fight over the same transcript",
      ],
      zh: ["会话被锁住了", "锁文件一直不释放", "提示上一轮还在进行，新消息进不去"],
      de: ["Die Sitzung ist gesperrt", "Eine alte Sperrdatei blockiert die Unterhaltung"],
    },
    keywords: "lock, 锁, gesperrt",
    errors: [
      "session file locked",
      "SessionWriteLockTimeoutError",
      "file lock stale",
      "turn claim",
      "session file changed while embedded prompt lock was released",
      "EmbeddedAttemptSessionTakeoverError",
      "reply session initialization conflicted",
      "timeout acquiring session store lock",
    ],
  },
  {
    id: "agent-session-stuck",
    category: "agent",
    title: { en: "One session is stuck", zh: "某个会话卡住了" },
    advice: {
      en: "Send /stop in that chat. If it stays stuck, /new archives the session and starts a fresh one. `openclaw sessions tail` shows what it was doing.",
      zh: "在该对话中发送 /stop。如果仍然卡住，/new 会归档当前会话并新建一个。`openclaw sessions tail` 可查看它卡在哪一步。",
    },
    symptoms: {
      en: [
        "one chat hangs while the others work",
        "it shows typing for ever and no answer comes",
        "the turn stays in processing and new messages queue behind it",
        "it stops half way through a task until I nudge it",
        "a tool call never returns",
        "only a new session helps",
      ],
      zh: [
        "只有这一个对话卡住，别的都正常",
        "一直显示正在输入或思考中",
        "任务做到一半就停了，要催才继续",
        "消息一直排队不处理",
        "新开一个会话就好了",
      ],
      de: [
        "Ein Chat hängt, die anderen funktionieren",
        "Er tippt endlos und antwortet nie",
        "Er hört mitten in der Aufgabe auf",
      ],
    },
    keywords: "stuck, hangs, typing, 卡住, hängt",
    errors: ["stuck session", "stalled session", "lane wait exceeded", "blocked_tool_call", "embedded run timeout"],
  },
  {
    id: "agent-history-broken",
    category: "agent",
    title: { en: "A session's history is refused by the model", zh: "会话历史被模型拒绝" },
    advice: {
      en: "The transcript holds a tool call without its result, or blocks from another model. Send /new in that chat: the old session is archived, and not lost.",
      zh: "对话记录里有缺少结果的工具调用，或有其他模型留下的内容块。在该对话中发送 /new，旧会话会被归档，不会丢失。",
    },
    symptoms: {
      en: [
        "after an interrupted tool call every message in that conversation fails",
        "the transcript is corrupt and has an orphaned tool result",
        "the thread broke when I switched models in the middle",
        "the same 400 comes back until I reset the session",
      ],
      zh: ["工具调用被打断后这个会话每条都报错", "会话历史损坏", "中途切换模型后对话就坏了，重置才好"],
      de: [
        "Der Gesprächsverlauf ist beschädigt",
        "Nach einem abgebrochenen Werkzeugaufruf scheitert jede Nachricht in dieser Sitzung",
      ],
    },
    keywords: "transcript, orphaned, corrupt, 损坏",
    errors: [
      "ids were found without tool_result",
      "unexpected tool_use_id",
      "roles must alternate",
      "Message ordering conflict",
      "Invalid signature in thinking block",
      "blocks in the latest assistant message cannot be modified",
      "must be followed by tool messages",
      "must be a response to a preceding message",
      "No tool call found for function call output",
      "function call turn comes immediately after",
      "tool call result does not follow tool call",
      "provided without its required following item",
      "tool_use.input: Field required",
      "Session history looks corrupted",
    ],
  },
  {
    id: "agent-context-overflow",
    category: "agent",
    title: { en: "The conversation no longer fits the model", zh: "对话超出了模型的上下文长度" },
    advice: {
      en: "Send /compact, or /new for a fresh session. If it happens at once, check the model's `contextWindow` in the config, and shorten the files that the workspace adds to every prompt.",
      zh: "发送 /compact 压缩，或用 /new 新建会话。如果一开始就出现，请检查配置中该模型的 `contextWindow`，并精简工作区里每次都会注入的文件。",
    },
    symptoms: {
      en: [
        "long chats end in an error about too many tokens",
        "compaction fails or runs over and over",
        "the context is full",
        "a huge tool output blew up the session",
      ],
      zh: ["聊久了就提示上下文太长", "自动压缩失败，反复压缩", "对话超过最大长度", "上下文爆了"],
      de: ["Das Kontextfenster ist voll", "Lange Gespräche brechen ab, die Komprimierung schlägt fehl"],
    },
    keywords: "context, compaction, too long, 上下文, 压缩, Kontext, zu groß",
    errors: [
      "Context overflow",
      "prompt too large for the model",
      "prompt is too long",
      "context_length_exceeded",
      "maximum context length",
      "Compaction failed",
      "Compaction timed out",
      "exceed context limit",
      "Context limit exceeded",
    ],
  },
  {
    id: "agent-loop",
    category: "agent",
    title: { en: "The agent repeats itself", zh: "智能体陷入重复" },
    advice: {
      en: "Send /stop. Set `tools.loopDetection.enabled` to true so that OpenClaw ends such loops, and try a stronger model if it goes on.",
      zh: "发送 /stop。把 `tools.loopDetection.enabled` 设为 true，让 OpenClaw 自动终止这类循环；仍然出现时请换用更强的模型。",
    },
    symptoms: {
      en: [
        "it calls the same tool again and again and burns tokens",
        "the same answer is sent several times",
        "two agents keep replying to each other",
        "it goes round in circles and never finishes",
        "it answers my previous question instead of the new one",
      ],
      zh: ["反复调用同一个工具停不下来", "同一句话回复了好多遍", "陷入死循环一直烧 token", "答非所问，回的是上一条"],
      de: [
        "Der Agent ruft immer wieder dasselbe Werkzeug auf",
        "Die Antwort kommt doppelt",
        "Er dreht sich im Kreis und wiederholt sich",
      ],
    },
    keywords:
      "loop, repeats, duplicate, twice, copies, floods, keeps calling, 重复, 循环, 刷屏, doppelt, dreimal, wiederholt",
    errors: ["identical arguments"],
  },
  {
    id: "agent-output-leaks",
    category: "agent",
    title: { en: "Tool calls or reasoning show up as text", zh: "工具调用或思考过程被当作正文输出" },
    advice: {
      en: "The model or its server does not use the tool format that OpenClaw expects. Check the provider's `api`, and the server's tool and reasoning parsers. For Ollama use the native address, without /v1.",
      zh: "模型或其服务端没有使用 OpenClaw 期望的工具调用格式。请检查服务商的 `api` 设置，以及服务端的工具和推理解析器。Ollama 请使用不带 /v1 的原生地址。",
    },
    symptoms: {
      en: [
        "the reply contains raw tool call markup instead of running it",
        "its inner reasoning and think tags leak into the chat",
        "the model prints the function call as json or xml text",
        "the answer is gibberish with special tokens",
        "internal metadata and the system prompt appear in replies",
      ],
      zh: [
        "回复里直接出现工具调用的原始标签",
        "思考过程被发到了聊天里",
        "模型输出一堆乱码和特殊符号",
        "把内部提示词发给了用户",
      ],
      de: [
        "In der Antwort steht der Werkzeugaufruf als Text",
        "Die Gedanken des Modells erscheinen im Chat",
        "Er gibt nur Kauderwelsch aus",
      ],
    },
    keywords: "think, thought, reasoning, tags, xml, json, raw, 思考, 推理, 标签, Gedanken",
    errors: ["tool_calls_section_begin"],
  },
  {
    id: "agent-tool-misuse",
    category: "agent",
    title: { en: "The model does not use its tools properly", zh: "模型没有正确使用工具" },
    advice: {
      en: "Choose a model that is good at tool calls. If the agent has no tools at all, check `tools.profile`, `tools.allow` and `tools.deny`; `openclaw sandbox explain` shows the policy in force.",
      zh: "请选用擅长工具调用的模型。如果智能体完全没有工具，请检查 `tools.profile`、`tools.allow` 和 `tools.deny`；`openclaw sandbox explain` 会显示当前生效的策略。",
    },
    symptoms: {
      en: [
        "it says that it will do it and then does nothing",
        "it claims to have written the file but never called a tool",
        "the model sends empty or malformed tool arguments",
        "it invents tools and makes up results",
      ],
      zh: ["嘴上答应去做，实际什么都没执行", "说已经完成了，其实是编的", "工具参数是空的或者格式不对", "只聊天不干活"],
      de: [
        "Er behauptet, es sei erledigt, hat aber nichts getan",
        "Das Modell erfindet Ergebnisse und ruft keine Werkzeuge auf",
      ],
    },
    keywords:
      "claims, pretends, hallucinate, reports success, nothing happens, 没下文, 不执行, 假装, 编造, behauptet, erfindet",
    errors: ["Validation failed for tool", "called without path"],
  },
  {
    id: "agent-empty-reply",
    category: "agent",
    title: { en: "The turn ends without an answer", zh: "回合结束但没有回复" },
    advice: {
      en: "`openclaw logs --follow` shows how the turn ended. A reasoning model may spend all of `maxTokens` on thinking: raise it, or lower the level with /think.",
      zh: "`openclaw logs --follow` 会显示回合是如何结束的。推理模型可能把 `maxTokens` 全用在思考上：请调高它，或用 /think 降低思考级别。",
    },
    symptoms: {
      en: [
        "the reply is blank",
        "the tools run but no final answer follows",
        "the model only thinks and returns empty content",
        "the answer is cut off in the middle of a sentence",
      ],
      zh: ["回复是空白的", "工具执行完却没有最终回答", "只有思考没有正文", "回答说到一半被截断"],
      de: ["Die Antwort ist leer", "Der Text bricht mitten im Satz ab"],
    },
    keywords: "empty, blank, 空, leer",
    errors: ["incomplete turn detected", "Agent couldn't generate a response", "payloads=0"],
  },
  {
    id: "agent-sessions-mixed",
    category: "agent",
    title: { en: "Conversations are mixed up, or start afresh", zh: "对话串线或被意外重置" },
    advice: {
      en: 'Direct messages share one session by default: set `session.dmScope` to "per-channel-peer" to part them. `session.reset` decides when a session starts afresh.',
      zh: '私聊默认共用一个会话：把 `session.dmScope` 设为 "per-channel-peer" 即可分开。会话何时重置由 `session.reset` 决定。',
    },
    symptoms: {
      en: [
        "one user sees the context of another user's chat",
        "the reply lands in a different conversation",
        "the session resets by itself and the history is gone",
      ],
      zh: ["不同人的对话串了", "回复发到了别的会话", "会话自己重置，聊天记录没了"],
      de: ["Die Unterhaltungen verschiedener Leute werden vermischt", "Die Sitzung setzt sich von selbst zurück"],
    },
    keywords: "someone else's, somebody else's, mixed, 串, 混",
    errors: ["Session file path must be within sessions directory"],
  },
];

import type { Case } from "../case.ts";

export const MEMORY_CASES: Case[] = [
  {
    id: "memory-index-damaged",
    category: "memory",
    title: { en: "The memory index is damaged", zh: "记忆索引已损坏" },
    advice: {
      en: "`clawmend heal` rebuilds the index alone. Do not delete the agent's database, which also holds its transcripts and credentials.",
      zh: "`clawmend heal` 只会重建索引。请不要删除智能体的数据库，其中还保存着对话记录和凭据。",
    },
    symptoms: {
      en: [
        "the memory index is corrupt",
        "memory search throws a sqlite error",
        "the full text table of the index is broken or missing",
      ],
      zh: ["记忆索引损坏了", "搜索记忆时数据库报错", "全文索引表坏了"],
      de: ["Der Gedächtnisindex ist beschädigt", "Die Suche in den Erinnerungen meldet einen Datenbankfehler"],
    },
    keywords: "corrupt, malformed, damaged, 损坏, beschädigt",
    errors: ["memory_index_chunks_fts", "fts5: corrupt", "no such table: chunks_fts", "no such table: chunks_vec"],
  },
  {
    id: "memory-search-unavailable",
    category: "memory",
    title: { en: "Memory search is unavailable", zh: "记忆搜索不可用" },
    advice: {
      en: "`openclaw memory status --deep` says which part fails. Check `memory.search.provider` and its key, then run `openclaw memory index`.",
      zh: "`openclaw memory status --deep` 会说明是哪一部分出了问题。请检查 `memory.search.provider` 及其密钥，然后运行 `openclaw memory index`。",
    },
    symptoms: {
      en: [
        "memory search is disabled",
        "looking something up in memory fails or times out",
        "the recall tool throws an error",
        "memory is broken",
        "the command line finds my notes but the assistant cannot",
      ],
      zh: ["记忆搜索用不了", "查记忆总是超时或报错", "记忆功能失效了", "记忆检索显示已禁用"],
      de: [
        "Die Gedächtnissuche funktioniert nicht",
        "Der Abruf von Erinnerungen schlägt fehl",
        "Die Speichersuche ist deaktiviert",
      ],
    },
    keywords: "unavailable, disabled, timeout, 失败, 不可用, 用不了",
    errors: [
      "Memory search is unavailable",
      "Memory search failed",
      "Memory search disabled",
      "memory_search timed out",
      "database is not open",
    ],
  },
  {
    id: "memory-embeddings-failed",
    category: "memory",
    title: { en: "The embedding provider fails", zh: "向量嵌入服务出错" },
    advice: {
      en: "Embeddings need their own model and key, which a chat subscription may not cover. Test them with `openclaw memory status --deep`, and correct `memory.search.provider`.",
      zh: "向量嵌入需要单独的模型和密钥，聊天订阅不一定包含。请用 `openclaw memory status --deep` 测试，并改正 `memory.search.provider`。",
    },
    symptoms: {
      en: [
        "chat works but embeddings fail",
        "the embedding batch is rejected while indexing",
        "the local embedding model does not load",
      ],
      zh: ["聊天正常但是向量化失败", "嵌入模型调用报错", "本地 embedding 模型加载不了"],
      de: ["Die Einbettungen lassen sich nicht berechnen", "Das Embedding-Modell lädt nicht"],
    },
    keywords: "embedding, 嵌入, 向量化, Einbettung",
    errors: ["embeddings failed", "Local embeddings unavailable", "Unknown memory embedding provider"],
  },
  {
    id: "memory-vectors-unavailable",
    category: "memory",
    title: { en: "Memory is searched by keyword only", zh: "记忆只能按关键词搜索" },
    advice: {
      en: "`openclaw memory status --deep` shows whether the vector store and the embeddings are ready. Once both are, run `openclaw memory index --force`.",
      zh: "`openclaw memory status --deep` 会显示向量存储和嵌入服务是否就绪。两者都就绪后，运行 `openclaw memory index --force`。",
    },
    symptoms: {
      en: [
        "semantic search does not work, only exact words match",
        "the vector extension cannot be loaded",
        "it fell back to fts only",
      ],
      zh: ["语义搜索失效，只能搜到完全一样的词", "向量扩展加载失败"],
      de: ["Die semantische Suche geht nicht, nur exakte Stichwörter", "Die Vektorsuche ist nicht verfügbar"],
    },
    keywords: "sqlite-vec, semantic, meaning, keyword, 语义, semantisch",
    errors: ["sqlite-vec unavailable", "Vector recall degraded", "no such module: vec0", "no such module: fts5"],
  },
  {
    id: "memory-index-mismatch",
    category: "memory",
    title: { en: "The memory index was built with other settings", zh: "记忆索引与当前设置不匹配" },
    advice: {
      en: "After a change of embedding model, provider or chunking, rebuild it with `openclaw memory index --force`. This may embed every note again, which a paid provider charges for.",
      zh: "更换嵌入模型、服务商或分块设置后，请用 `openclaw memory index --force` 重建。所有笔记都可能重新嵌入，付费服务商会因此计费。",
    },
    symptoms: {
      en: ["search is paused since I changed the embedding model", "the vector dimensions do not match the index"],
      zh: ["换了向量模型以后维度不匹配", "提示索引元数据缺失，需要重建"],
      de: ["Nach dem Wechsel des Embedding-Modells passt der Index nicht mehr"],
    },
    keywords: "dimension, paused, metadata, 维度, 暂停",
    errors: [
      "index metadata is missing",
      "index provider settings changed",
      "paused until memory is rebuilt",
      "Dimension mismatch",
      "index was built for model",
    ],
  },
  {
    id: "memory-index-stale",
    category: "memory",
    title: { en: "The memory index is empty or out of date", zh: "记忆索引为空或已过期" },
    advice: {
      en: "`openclaw memory status` shows how many files are indexed. Run `openclaw memory index --verbose`, which names what fails. Notes belong in MEMORY.md and memory/ in that agent's workspace.",
      zh: "`openclaw memory status` 会显示已索引的文件数。运行 `openclaw memory index --verbose` 可看到失败的原因。笔记应放在该智能体工作区的 MEMORY.md 和 memory/ 中。",
    },
    symptoms: {
      en: [
        "searching my notes returns no results although the files are there",
        "new notes are never indexed",
        "status shows zero chunks and stays dirty",
        "reindexing hangs or never finishes",
        "it brings up old entries that I have deleted",
        "Chinese words find nothing in memory",
      ],
      zh: [
        "笔记明明在却搜不到",
        "新写的内容没有进索引",
        "索引一直是零个文件",
        "重建索引卡住不动",
        "中文关键词检索不到结果",
      ],
      de: [
        "Die Suche findet meine Notizen nicht",
        "Neue Einträge werden nicht indiziert",
        "Die Indexierung liefert keine Treffer",
      ],
    },
    keywords:
      "no results, no matches, empty, indexed, reindex, notes, finds, 搜不到, 查不到, 重建, 笔记, 日记, Treffer, Ergebnisse, findet",
    errors: ["memory sync failed", "Memory index failed", "Dirty: yes"],
  },
  {
    id: "memory-forgets",
    category: "memory",
    title: { en: "The assistant does not remember", zh: "助手记不住事情" },
    advice: {
      en: "It remembers what is written to MEMORY.md or memory/ in its workspace. Check that the fact is there, and that `openclaw memory search <words>` finds it. If not, run `openclaw memory index`.",
      zh: "助手记得的是写入工作区 MEMORY.md 或 memory/ 的内容。请确认内容已写入，且 `openclaw memory search <words>` 能搜到；搜不到就运行 `openclaw memory index`。",
    },
    symptoms: {
      en: [
        "it has forgotten everything that I told it yesterday",
        "the assistant no longer knows my name or preferences",
        "it cannot recall what we discussed last week",
        "I have to explain the same things every morning",
        "nothing is saved to long term memory",
      ],
      zh: [
        "昨天告诉它的事今天全忘了",
        "助手像失忆了一样不认识我",
        "想不起来以前聊过的内容",
        "让它记住的东西没有存下来",
      ],
      de: [
        "Er hat alles vergessen, was ich ihm gestern gesagt habe",
        "Der Assistent erinnert sich an nichts",
        "Er merkt sich meine Vorlieben nicht",
      ],
    },
    keywords:
      "forget, forgot, forgotten, remember, amnesia, told, never heard, yesterday, 忘, 失忆, 记得, 记不住, 我是谁, vergisst, vergessen, erinnert, weiß",
    errors: [],
  },
  {
    id: "memory-backend-failed",
    category: "memory",
    title: { en: "A memory plugin or its upkeep fails", zh: "记忆插件或其后台整理出错" },
    advice: {
      en: "`openclaw plugins list` shows which memory plugin is on, and `plugins.slots.memory` chooses it. `openclaw memory status --deep` tests the built-in one.",
      zh: "`openclaw plugins list` 会显示启用了哪个记忆插件，它由 `plugins.slots.memory` 指定。内置记忆可用 `openclaw memory status --deep` 测试。",
    },
    symptoms: {
      en: [
        "the qmd backend times out and falls back to builtin",
        "lancedb auto recall returns nothing",
        "dreaming never promotes anything",
        "active memory skips every turn",
      ],
      zh: ["qmd 后端超时", "lancedb 记忆插件召回失败", "梦境整理没有写入长期记忆"],
      de: ["Das Gedächtnis-Plugin liefert nichts mehr"],
    },
    keywords: "qmd, lancedb, mem0, dreaming, promoted, 梦境",
    errors: ["qmd update failed", "qmd query failed", "memory-lancedb: recall failed"],
  },
];

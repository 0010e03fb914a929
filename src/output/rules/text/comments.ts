/** Words that describe a choice and cannot be one. The list is closed, since any other word may be a product's name. */
const ROLES = `
  api app application backend backup cache caching container containerisation containerization data database db deploy
  deployment dev development engine environment framework frontend hosting language layer management orchestration
  persistence production queue runtime service stack storage store testing tool
  应用 后端 前端 备份 缓存 容器 数据 数据库 部署 开发 环境 框架 语言 管理 编排 持久化 生产 队列 服务 存储 测试 工具 引擎`;
const QUALITIES = `
  based built configuration config default disk easy embedded fast file free host instance latest light lightweight local
  locally low lts machine main maintain maintenance manage minimal mode multi node one open overhead persistent preferred
  primary recommended relational reliable required run running server serverless setup simple simplicity single small
  source stable store storing up version volume wal zero a all an and as for in is it of on our the to with
  单 单个 一个 一台 单机 文件 轻量 轻量级 嵌入式 关系型 本地 简单 默认 推荐 稳定 最新 版本 版 开源 免费 易于 便于 方便 维护 零配置
  服务器 节点 主 多 化 一键 模式 运行 用于 作为 负责 的 和 且`;
const NEEDS_NOTHING = `no (?:separate |extra )?(?:server|setup|config(?:uration)?)(?: needed)?|无需(?:额外|单独|独立)?(?:配置|服务器?|安装|运维)`;

function anyOf(words: string): string {
  const sorted = words
    .trim()
    .split(/\s+/)
    .sort((a, b) => b.length - a.length);
  const [latin, chinese] = [sorted.filter((word) => word < "~"), sorted.filter((word) => word > "~")];
  return String.raw`\b(?:${latin.join("|")})s?\b|${chinese.join("|")}`;
}

const ROLE = new RegExp(anyOf(ROLES), "g");
const DESCRIPTION = new RegExp(`${NEEDS_NOTHING}|${anyOf(ROLES + QUALITIES)}`, "g");
const WORDLESS = /^[\s\0,.;:、。*_`–—-]*$/;
/** In brackets, after a dash or a colon, or as a purpose. */
const COMMENT =
  /\(([^()\n]{1,120})\)|(?:\s[-–—]\s|[–—:])([^\n\0]{1,120})$|(?:\b(?:for|as)\b|用于|作为|负责|进行)([^,;+&/|、\n\0()]{1,60})/gm;
/** 数据库采用 SQLite, and 使用 Docker Compose 部署. */
const CHINESE_ROLE = new RegExp(`(?:${anyOf(ROLES)})(?=采用|使用)|(?<=\0 ?)部署`, "g");

/** These take folded text, in which `\0` stands for an allowed value. */
export function onlyDescribes(text: string): boolean {
  return WORDLESS.test(text.replace(DESCRIPTION, ""));
}

export function isRole(text: string): boolean {
  return WORDLESS.test(text.replace(ROLE, ""));
}

/** Leaves any comment that may offer another choice, or deny this one. */
export function withoutComments(text: string): string {
  return text.replace(CHINESE_ROLE, "").replace(COMMENT, (all, ...groups: (string | undefined)[]) => {
    return onlyDescribes(groups[0] ?? groups[1] ?? groups[2] ?? "") ? " " : all;
  });
}

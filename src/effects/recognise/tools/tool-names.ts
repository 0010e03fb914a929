import { wordSet, wordsOfName } from "../word-list.ts";

const READS =
  wordSet(`get list search query fetch read find lookup describe show view retrieve count check inspect browse
  download preview validate verify analyze analyse summarize summarise explain resolve calculate compute convert parse
  translate extract scrape crawl geocode estimate compare ping whoami think ask research select scan diff grep peek poll wait
  chaxun huoqu sousuo chakan duqu`);
const WRITES =
  wordSet(`send create add insert append publish submit reply forward delete remove merge pay buy sell purchase
  place cancel invite assign approve reject notify broadcast trigger dispatch fork write grant revoke ban kick withdraw
  enroll register subscribe unsubscribe retweet destroy terminate provision rerun duplicate drop reserve
  fasong chuangjian shanchu tianjia fabu tijiao xinzeng tuisong xiadan zhifu huifu`);
/** Writes that set a state, which a later one may set back. */
const SETS =
  wordSet(`update set edit modify patch put upsert replace rename move mark archive close reopen enable disable
  toggle turn transition complete save apply scale restart lock unlock pin unpin follow unfollow gengxin xiugai`);
/** Verbs that are nouns too, so they count only in a name that has no other verb. */
const MAYBE_WRITES =
  wordSet(`post comment order book email mail sms tweet deploy release push upload transfer refund charge
  schedule share like react checkout`);
const READ_NOUNS =
  wordSet(`status info details detail history logs stats statistics metadata schema health weather forecast
  balance price quote docs documentation results replies directions distance version tree summary time profile`);

const CHINESE: [RegExp, Verb][] = [
  [/^.{0,6}?(查询|获取|搜索|查看|读取|列出|检索|查找)/, "read"],
  [/更新|修改|设置|编辑/, "set"],
  [/发送|创建|删除|添加|发布|提交|新增|新建|推送|下单|支付|回复|上传|转账|退款|通知|写入|取消|发/, "write"],
  [/列表|详情|状态|查/, "read"],
];

export type Verb = "read" | "write" | "set" | "unclear";

/** What a tool's name says that it does. Its first plain verb decides, unless `and` or `or` adds another. */
export function verbOfName(name: string): Verb {
  const words = wordsOfName(name.slice(0, 200));
  const verbs = words.map((word): Verb | undefined =>
    READS.has(word) ? "read" : WRITES.has(word) ? "write" : SETS.has(word) ? "set" : undefined,
  );
  const joinedOn = verbs.find((verb, at) => verb && verb !== "read" && /^(and|or|then)$/.test(words[at - 1] ?? ""));
  const plain = joinedOn ?? verbs.find(Boolean);
  if (plain) return plain;
  const namesAFact = words.some((word) => READ_NOUNS.has(word));
  if (words.some((word) => MAYBE_WRITES.has(word)) && (!namesAFact || /^(post|upload|share)$/.test(words[0] ?? "")))
    return "write";
  if (namesAFact) return "read";
  const runTogether = /^(?:(send|create|delete|fasong|chuangjian|fabu)|get|list|search|chaxun|huoqu)/.exec(
    words[0] ?? "",
  );
  if (runTogether) return runTogether[1] ? "write" : "read";
  return CHINESE.find(([pattern]) => pattern.test(name))?.[1] ?? "unclear";
}

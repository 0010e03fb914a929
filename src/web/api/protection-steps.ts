import { relayOrigin } from "../../config/routes.ts";
import type { DrillState, Protection } from "../contract.ts";
import type { Facts } from "./protection-parts.ts";

const SET_UP = { en: "Route your OpenClaw through clawmend.", zh: "让 OpenClaw 经由 clawmend 调用模型。" };
const UPSTREAM = { en: "Put the relay in front of a provider.", zh: "把中继放到服务商前面。" };
const ASK_AGENT = {
  en: "Ask your agent something, and see the turn here.",
  zh: "向助手提个问题，这轮对话就会显示在这里。",
};
const DRILL = { en: "Run the drill, to see each protection fire.", zh: "运行一次演练，看看每项保护如何生效。" };
const NOTIFY = {
  en: "Add a channel under `notifications` in config.yaml, so that you hear when something needs you. Then test it.",
  zh: "在 config.yaml 的 `notifications` 下添加通知渠道，以便有事时能找到你，然后发送一条测试。",
};
const CONTRACT = {
  en: "Write a contract for an output that matters, and save it in the `contracts` folder of clawmend's home.",
  zh: "为重要的输出写一份约定，保存到 clawmend 主目录的 `contracts` 文件夹中。",
};

/** With `upstreamPort`, `serve` was started for one provider, and its user may have no OpenClaw. */
export function stepsOf(
  { openclaw, hasTurns, channels, hasOwnerChat, contracts }: Facts,
  { drill, upstreamPort }: { drill: DrillState["state"]; upstreamPort?: number },
): Protection["steps"] {
  const url = upstreamPort && `${relayOrigin(upstreamPort)}/v1`;
  const pointClient = {
    en: `Set your client's base URL to ${url}, and send a request.`,
    zh: `把客户端的 base URL 设为 ${url}，然后发送一个请求。`,
  };
  return [
    url
      ? { done: true, text: UPSTREAM }
      : { done: openclaw.state === "set_up", text: SET_UP, command: "clawmend setup" },
    { done: hasTurns, text: url ? pointClient : ASK_AGENT },
    { done: drill === "passed", text: DRILL, command: "clawmend drill", action: "drill" },
    { done: channels.length > 0 || hasOwnerChat === true, text: NOTIFY, command: "clawmend notify test" },
    { done: contracts.length > 0, text: CONTRACT, command: "clawmend verify CONTRACT FILE" },
  ];
}

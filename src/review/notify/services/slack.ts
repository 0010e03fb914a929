import type { Channel } from "../channel.ts";
import { blocksOf } from "../message.ts";
import { byStatus, escapeHtml, type Failure, type Service, toMend } from "./service.ts";

const MOST_BLOCKS = 50;
const MOST_CHARS_A_BLOCK = 3000;

const ERRORS: [RegExp, Failure][] = [
  [
    /^(?:no_(?:service|team|active_hooks)|invalid_token|team_disabled)/,
    toMend(
      "Slack has revoked this webhook, or never knew it. Make a new one, and set `url`.",
      "此 Slack webhook 不存在或已被撤销。请新建一个并更新 `url`。",
    ),
  ],
  [
    /^(?:channel_|user_not_found|action_prohibited|posting_to_general)/,
    toMend(
      "The webhook's Slack channel is archived, gone or closed to it. Make a webhook for another channel.",
      "该 webhook 对应的 Slack 频道已归档、已删除或禁止发言。请为其他频道新建 webhook。",
    ),
  ],
];

export const SLACK: Service<Channel<"slack">> = {
  destination: ({ url }) => url,

  // Blocks of plain text, since Slack finds links in `text` and in `mrkdwn`, even between backticks.
  request({ url }, message) {
    const { heading, blocks: parts } = blocksOf(message);
    const blocks = [{ text: heading, isLink: false }, ...parts].map(({ text, isLink }) => ({
      type: "section",
      text: isLink ? { type: "mrkdwn", text: `<${escapeHtml(text)}>` } : { type: "plain_text", text, emoji: false },
    }));
    return {
      url,
      body: JSON.stringify({ text: escapeHtml(heading), blocks, unfurl_links: false, unfurl_media: false }),
      fits: blocks.length <= MOST_BLOCKS && blocks.every(({ text }) => text.text.length <= MOST_CHARS_A_BLOCK),
    };
  },

  failureOf({ status, body }) {
    const said = /^[a-z_]{1,60}$/.exec(body.trim())?.[0];
    if (status === 200 && said === "ok") return undefined;
    return { ...(ERRORS.find(([pattern]) => pattern.test(said ?? ""))?.[1] ?? byStatus(status)), said };
  },
};

import type { Config } from "../../config/schema.ts";
import { findServing } from "../../config/serving.ts";
import { oneLine } from "../../journal/one-line.ts";
import { readEvidence } from "../../protocols/errors/evidence.ts";
import { namedWaitMs } from "../../protocols/errors/wait.ts";
import { type Detail, FULL_DETAIL } from "../digest.ts";
import { type Channel, fingerprint, hideSecrets, resolveChannel, secretsOf } from "./channel.ts";
import { compose, type News } from "./message.ts";
import { FEISHU } from "./services/feishu.ts";
import type { Answer, Failure, Request, Service } from "./services/service.ts";
import { SLACK } from "./services/slack.ts";
import { TELEGRAM } from "./services/telegram.ts";
import { WEBHOOK } from "./services/webhook.ts";

export const ANSWER_WITHIN_MS = 15_000;

const SERVICES: { [Type in Channel["type"]]: Service<Channel<Type>> } = {
  feishu: FEISHU,
  telegram: TELEGRAM,
  slack: SLACK,
  webhook: WEBHOOK,
};

/** The first that fits is sent. */
const DETAILS: Detail[] = [
  FULL_DETAIL,
  { mostInFull: 3, mostByTitle: 8, longest: 60 },
  { mostInFull: 0, mostByTitle: 3, longest: 60 },
];
const NO_MODEL_TEXT: Detail = { mostInFull: 0, mostByTitle: 3, longest: 0 };

const UNREACHABLE = {
  en: "The service could not be reached. Check the URL and the network, and HTTPS_PROXY if you need a proxy.",
  zh: "无法连接到该服务。请检查地址和网络；如需代理，请检查 HTTPS_PROXY。",
};
const UNTRUSTED = {
  en: "The service's certificate is not trusted. If your network has its own, name it in NODE_EXTRA_CA_CERTS.",
  zh: "该服务的证书不受信任。如果所在网络使用自有证书，请通过 NODE_EXTRA_CA_CERTS 指定。",
};

export interface Sending {
  home: string;
  config: Config;
  signal?: AbortSignal;
  /** For a service that has refused the content. */
  isBare?: boolean;
}

export function destinationOf(channel: Channel): string {
  return fingerprint([channel.type, serviceOf(channel).destination(channel)]);
}

/** One try. Nothing if the service took the message. */
export async function send(channel: Channel, news: News, sending: Sending): Promise<Failure | undefined> {
  const request = requestFor(channel, news, sending);
  const { post } = await import("./post.ts");
  const limit = AbortSignal.timeout(ANSWER_WITHIN_MS);
  let answer: Answer;
  try {
    answer = await post(request, sending.signal ? AbortSignal.any([limit, sending.signal]) : limit);
  } catch (error) {
    // The error's message may quote the URL, or the proxy's.
    const { code, name } = error as NodeJS.ErrnoException;
    const said = limit.aborted ? `no answer in ${ANSWER_WITHIN_MS / 1000} s` : typeof code === "string" ? code : name;
    return { cause: "passing", words: /CERT|UNABLE_TO_VERIFY/.test(said) ? UNTRUSTED : UNREACHABLE, said };
  }
  const failure = serviceOf(channel).failureOf(answer);
  if (!failure) return undefined;
  const { status, headers } = answer;
  const secrets = [...secretsOf(channel), ...request.url.split(/[/?&=:@]/).filter(({ length }) => length >= 16)];
  return {
    ...failure,
    said: oneLine(hideSecrets(failure.said ?? `HTTP ${status}`, secrets), 200),
    waitMs: Math.max(failure.waitMs ?? 0, namedWaitMs(headers, readEvidence(status, "", undefined), Date.now()) ?? 0),
  };
}

function requestFor(channel: Channel, news: News, { home, config, isBare }: Sending): Request {
  const channels = config.notifications.map((written) => resolveChannel(home, written));
  const secrets = channels.flatMap((one) => ("problem" in one ? [] : secretsOf(one)));
  // `watch` sends too, and has not seen the options of `serve`.
  const place = { web: config.web, relay: { ...config.relay, ...findServing(home) } };
  const reader = { config: place, language: channel.language, hide: (text: string) => hideSecrets(text, secrets) };
  const at = (detail: Detail): Request =>
    serviceOf(channel).request(channel, compose(news, reader, detail), Date.now());
  for (const detail of isBare ? [] : DETAILS) {
    const request = at(detail);
    if (request.fits) return request;
  }
  return at(NO_MODEL_TEXT);
}

function serviceOf({ type }: Channel): Service<Channel> {
  return SERVICES[type];
}

import type { Write } from "../../write.ts";
import type { CallContext } from "../call.ts";
import { urlWrite } from "../http/request.ts";
import type { ShellCommand } from "../shell/place.ts";
import { commandWrite } from "./command-write.ts";
import { startSigns } from "./preamble.ts";

const USES_HTTP =
  /\b(?:requests|httpx|aiohttp|axios|urllib3|got|ky)\s?[.(]|urllib\.request|\burlopen\b|http\.client|\bfetch\s?\(|["'](?:node:)?https?["']|\bundici\b|Net::HTTP|\bLWP\b|HTTP::Tiny|curl_init|Invoke-(?:RestMethod|WebRequest)|(?:import|from) (?:requests|httpx|aiohttp)\b/;
/** Other ways out, of which the code's text tells us no more. */
const REACHES_OUT =
  /\b(?:smtplib|nodemailer|yagmail|boto3|paramiko|ftplib|tweepy|twilio|stripe|slack_sdk|telegram|lark_oapi|sendgrid|psycopg2?|pymysql|pymongo|subprocess|child_process|execa|shell_exec|WebSocket|Send-MailMessage|Net::SMTP)\b|@slack\/|@octokit\/|socket\.(?:socket|create_connection)|["'](?:node:)?(?:net|dgram|tls)["']|os\.(?:popen|exec|spawn)|(?<!platform\.)\bsystem\s?\(|\bmail\s?\(|Bun\.(?:spawn|\$)|Deno\.Command|do shell script|tell application "(?:Messages|Mail)"/;
const WRITING_METHOD =
  /(?:\.|::)(post|put|patch|delete)\b|["'`](post|put|patch|delete)["'`]|-Method (post|put|patch|delete)|CURLOPT_(post)/i;
/** urllib sends a POST when it is given data. */
const GIVES_DATA = /\b(?:Request|urlopen)\([^\n]{0,300}(?:data\s?=|\.encode\()/;
const URLS = /["'`](https?:\/\/[^\s"'`]{1,2000})["'`]/g;

/** Code given on the command line or on the input. */
export function inlineCodeWrites(command: ShellCommand, language: string, code: string, context: CallContext): Write[] {
  const usesHttp = USES_HTTP.test(code);
  const named = usesHttp ? WRITING_METHOD.exec(code)?.slice(1).find(Boolean) : undefined;
  const method = named?.toUpperCase() ?? (usesHttp && GIVES_DATA.test(code) ? "POST" : undefined);
  const reachesOut = REACHES_OUT.test(code);
  const urls = usesHttp ? new Set(Array.from(code.matchAll(URLS), (match) => match[1] ?? "")) : new Set<string>();
  const possible = { onlyPossible: true, signs: { opaque: true, ...startSigns("-", code) } };

  const [url] = urls;
  if (url !== undefined && urls.size === 1 && !/[{}$]|%s/.test(url)) {
    const request = urlWrite(method ?? "GET", url, code, context);
    if (request)
      return [
        commandWrite(command, { intent: request.intent, target: request.target, payload: code.trim(), ...possible }),
      ];
    if (!reachesOut) return [];
  }
  // Code that names no writing method only reads, unless it works the method out.
  if (!reachesOut && !method && !(usesHttp && /\bmethod\b|\.request\(/i.test(code))) return [];
  return [commandWrite(command, { intent: "script.run", target: language, payload: code.trim(), ...possible })];
}

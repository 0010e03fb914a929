import { type CallContext, MOST_WRITES } from "../call.ts";
import type { CommandWrite, SimpleCommand } from "../simple-command.ts";
import { commandWrites } from "./command-write.ts";
import { contentOf, grammarOf, last, named, readOptions, takesMoreOptions } from "./options.ts";
import { urlsAmong } from "./urls.ts";

/** `-nv` and `-nc` are `-n` with a value. */
const WGET = grammarOf(`
  post-data= post-file= method= body-data= body-file= header= O|output-document= o|output-file= a|append-output=
  t|tries= q|quiet n|no= no-verbose S|server-response spider b|background V|version h|help e|execute= i|input-file=
  report-speed= B|base= config= rejected-log= retry-on-http-error= start-pos= progress= T|timeout= dns-timeout=
  connect-timeout= read-timeout= w|wait= waitretry= Q|quota= bind-address= limit-rate= restrict-file-names=
  prefer-family= user= password= use-askpass= local-encoding= remote-encoding= P|directory-prefix= cut-dirs= http-user=
  http-password= default-page= compression= proxy-user= proxy-password= referer= U|user-agent= load-cookies=
  save-cookies= secure-protocol= certificate= certificate-type= private-key= private-key-type= ca-certificate=
  ca-directory= crl-file= pinnedpubkey= ciphers= ftp-user= ftp-password= warc-file= warc-header= l|level= A|accept=
  R|reject= accept-regex= reject-regex= D|domains= I|include-directories= X|exclude-directories= max-redirect=
`);

export function wgetWrites(command: SimpleCommand, context: CallContext): CommandWrite[] {
  const options = readOptions(command.args, WGET);
  if (last(options, "version", "help")) return [];
  const { urls, hidesOptions } = urlsAmong(named(options, ""));
  const file = last(options, "post-file", "body-file");
  const body = file ? contentOf(command, file) : last(options, "post-data", "body-data");
  const method = last(options, "method")?.text ?? (body ? "POST" : last(options, "spider") ? "HEAD" : "GET");
  const isTerse =
    last(options, "quiet", "no-verbose", "output-file", "append-output", "background") !== undefined ||
    named(options, "no").some(({ text }) => text.includes("v"));
  const isSingle = urls.length === 1 && !hidesOptions && !last(options, "input-file", "background");
  const signs = {
    reader: "wget",
    verbose: command.stderrShows && !isTerse && !hidesOptions,
    printsHead: command.stderrShows && last(options, "server-response") !== undefined,
    bodyDiverted: last(options, "output-document")?.text !== "-",
    retries: last(options, "tries")?.text !== "1",
    ...(!isSingle && { exitCodeShows: false, amongOthers: true }),
    ...(last(options, "background") && { successShows: false }),
  } as const;
  const headerArgs =
    isSingle && takesMoreOptions(command.args, WGET)
      ? (header: string, value: string) => [`--header=${header}: ${value}`]
      : undefined;
  const sent = { method, headers: named(options, "header"), body: body?.text ?? "", bodyKnown: body?.known ?? true };
  return urls
    .slice(0, MOST_WRITES)
    .flatMap((url) => commandWrites(command, context, { ...sent, url }, { signs, headerArgs }));
}

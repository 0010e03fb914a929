/** What the recogniser of an HTTP command leaves for the reader of its result. */
export type HttpSigns = {
  reader?: "curl" | "wget" | "httpie" | "gh";
  /** Names a row in the table of refusals. */
  service?: string;

  successShows?: boolean;
  exitCodeShows?: boolean;
  stdoutShows?: boolean;
  stderrShows?: boolean;
  repeats?: boolean;

  followsOtherWork?: boolean;
  /** A later command of the call does more than such programs as `jq` and `echo`. */
  workFollows?: boolean;
  /** No other command of the call writes with this program. */
  shellAlone?: boolean;
  /** The command also requests other URLs. */
  amongOthers?: boolean;
  /** It may try again by itself, so its last failure says nothing of the first try. */
  retries?: boolean;
  follows?: boolean;
  /** It exits with an error on a 4xx or a 5xx. */
  failsOnStatus?: boolean;
  /** The response's body goes to a file. */
  bodyDiverted?: boolean;
  printsHead?: boolean;
  printsErrors?: boolean;
  /** It logs each response's status on stderr. */
  verbose?: boolean;
  /** A transfer with no HTTP status, such as a mail. */
  plain?: boolean;

  /** Marks the line that curl was asked to print. */
  tag?: string;
  /** Which of the `transfers` lines under the tag is this write's. */
  transfer?: number;
  transfers?: number;
  /** The lines are those of the rounds of a loop, some of which may not have run. */
  hasRounds?: boolean;
  miscountsBytes?: boolean;
  /** The line of the caller's own `-w` that holds `%{http_code}`, with the line feeds around it. */
  statusFormat?: string;

  /** gh may make several changes, and fail after the first. */
  hasSteps?: boolean;
  /** gh prints a URL or JSON when it succeeds. */
  printsResult?: boolean;
};

/** Whether a response or an error in the output can only be this request's. */
export function isAlone({ followsOtherWork, workFollows, exitCodeShows, amongOthers, repeats }: HttpSigns): boolean {
  return !followsOtherWork && !(workFollows ?? !exitCodeShows) && !amongOthers && !repeats;
}

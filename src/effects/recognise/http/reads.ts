import { asObject, asString, type JsonObject } from "../../../protocols/json.ts";
import { changesData } from "../sql.ts";
import type { Address } from "./address.ts";
import type { Content } from "./body.ts";

/** Where a POST only reads or computes. Matched against host and path. */
const READS: readonly RegExp[] = [
  // Searches and queries, wherever they are hosted.
  /[/:](search|query|query_range|lookup|batch_?get|batch_?query|autocomplete|suggest|dry[-_]?run)$/i,
  /[/_-](web|ai|multi|image|news)[-_]?search$/i,
  /\/search\/(jql|scroll|issues|repositories|code|users|text)$/,
  /\/_(m?search|count|mget|analyze|explain|validate|field_caps|sql|eql|pit|find|all_docs|m?termvectors)(\/|$)/,
  /\/points\/(scroll|count|recommend|(search|query)\/(batch|groups))$/,
  /:(run(Query|Report|RealtimeReport|AggregationQuery)|search[A-Z]\w*|compute[A-Z]\w*|annotate|recognize|synthesize)$/,
  // Models.
  /\/(completions|embeddings?|embed|rerank|moderations|(de)?tokenize|count_tokens|text-to-speech|tts)$/,
  /\/(audio\/(speech|transcriptions|translations)|images\/(generations|edits)|text\/chatcompletion\w*|t2a_v2)$/,
  /:((stream)?generateContent|(batch)?embedContents?|countTokens|(stream)?(raw)?predict)$/i,
  /^api\.anthropic\.com\/v1\/messages$|\/anthropic\/v1\/messages$|\/openai\/(v1\/)?responses$/,
  /^api\.(openai\.com|x\.ai)\/v1\/responses$|^api\.cohere\.(com|ai)\/v\d\/(chat|classify)$/,
  /^dashscope[\w-]*\.aliyuncs\.com\/api\/v1\/services\/|^bedrock-runtime\.|^(api-inference|router)\.huggingface\.co\//,
  /^api\.elevenlabs\.io\/v1\/(text-to-speech|speech-to-text)|^api\.deepgram\.com\/v1\/(listen|speak)$/,
  /^api\.cloudflare\.com\/client\/v4\/accounts\/[^/]+\/ai\/run\//,
  // Tokens and sessions: a stored answer would be an expired one.
  /\/(oauth2?|auth|connect|openid-connect)(\/v?[\d.]+)?\/(token|access_?token|refresh|introspect)$/i,
  /\/((tenant|app)_access_token(\/internal)?|gettoken|stable_token|login|sign_?in|authenticate)$/i,
  /^(oauth2\.googleapis\.com|accounts\.spotify\.com\/api)\/token$|\/installations\/\d+\/access_tokens$/,
  /\/com\.atproto\.server\.(create|refresh)Session$/,
  // Search and scraping services.
  /^(api\.(tavily\.com|exa\.ai|bochaai\.com|bocha\.cn|linkup\.so)|\w+\.serper\.dev|[rs]\.jina\.ai)(\/|$)/,
  /^api\.firecrawl\.dev\/|\/v\d\/scrape$|^((html|lite)\.)?duckduckgo\.com(\/|$)|overpass[^/]{0,40}\/api\/interpreter$/,
  /^api\.osv\.dev\/|^api\.hyperliquid\.xyz\/info$|^api\.tushare\.pro$|\/-\/npm\/v1\/security\/|\/git-upload-pack$/,
  // Translation.
  /[/:](translate(Text)?|translate\/v2(\/detect)?|detect(Language)?)$/,
  // Services whose reads are POSTs.
  /\/bot[^/]{1,200}\/get[a-z]+$|^api\.telegram\.org\/.*\/get[a-z]+$/i,
  /\/api\/([a-z]+\.){1,3}(list\w*|history|info|replies|members|get\w*|lookup\w*|test|conversations)$/i,
  /\/api\/(search\.\w+|conversations\.open|oauth\.v2\.access)$/,
  /\/(open-apis|cgi-bin|topapi)\/.{0,200}\/(list\w*|\w{0,20}list|(batch_?)?get\w*|filter)$/,
  /^(api|content)\.dropboxapi\.com\/2\/\w+\/(list_|get_|search|download)/,
  /^www\.googleapis\.com\/calendar\/v3\/freeBusy$|^graph\.microsoft\.com\/.*\/(getSchedule|findMeetingTimes)$/,
  /^(api\.github\.com|[^/]*\/api\/v3)\/(markdown(\/raw)?|repos\/[^/]+\/[^/]+\/releases\/generate-notes)$/,
  /\/api\/v4\/.{0,200}ci\/lint$|^\w+\.plaid\.com\/.*\/get$/,
];

/** Paths that other services write to, and that compute when the body names a model. */
const MODEL_PATH = /\/(messages|responses|chat|generate|show)$/;
const MODEL_INPUTS = ["messages", "prompt", "input", "contents"];
const OLLAMA = /:11434\/api\/(chat|generate|show)$/;

/** A query such as "update on the election" is no statement. */
const STATEMENT = /\b(into|set|from|table|database|index|view|schema|measurement|user)\b/i;
const READING_STATEMENT = /^\s*(select|show|describe|explain)\s/i;

const READING_PROCEDURE =
  /(^|[._/-])(get|list|read|search|query|find|fetch|tell|describe|lookup|estimate|simulate|status|version|ping|initialized?)(?![a-z])|^(eth_(?!send|submit)|net_|web3_|notifications\/|get|list)/;
const WRITING_PROCEDURE = /(^|[._/-])(set|send|create|update|delete|add|remove|post|mark|write)(?![a-z])/;

/** What a POST does. `operation` tells apart the writes that share one endpoint. */
export type Purpose = { is: "read" } | { is: "write"; operation?: string } | { is: "unreadable" };

const READ: Purpose = { is: "read" };

export function purposeOf({ host, origin, path }: Address, { fields, whole }: Content): Purpose {
  const calls = Array.isArray(whole) && whole.length > 0 ? whole.map(asObject) : [fields];
  const isGraphql = /\/(graphql|gql)(\.json|\/v\d)?$/i.test(path) || /^(graphql|gql)\./.test(host);
  const purposes = calls.map((call) => graphqlPurpose(call, isGraphql) ?? procedurePurpose(call));
  if (purposes.every(Boolean)) return purposes.find((purpose) => purpose?.is !== "read") ?? READ;

  const statement = asString(fields.sql ?? fields.query ?? fields.q ?? whole);
  if (!/search$/.test(path) && STATEMENT.test(statement) && changesData(statement)) return { is: "write" };
  const selects = READING_STATEMENT.test(statement) && ("sql" in fields || /^$|sql$/.test(path));
  const asksModel = "model" in fields && (path === "/api/show" || MODEL_INPUTS.some((name) => name in fields));
  const computes = (asksModel && MODEL_PATH.test(path)) || OLLAMA.test(origin + path);
  return selects || computes || READS.some((pattern) => pattern.test(host + path)) ? READ : { is: "write" };
}

function graphqlPurpose({ query, operationName }: JsonObject, isEndpoint: boolean): Purpose | undefined {
  const document = asString(query);
  if (!isEndpoint && !document.includes("{")) return undefined;
  const operations = operationsIn(document);
  const chosen = operations.filter(({ name }) => name === operationName);
  const mutation = (chosen.length > 0 ? chosen : operations).find(({ kind }) => kind === "mutation");
  if (mutation) return { is: "write", operation: mutation.field };
  if (operations.length > 0) return READ;
  return isEndpoint ? { is: "unreadable" } : undefined;
}

interface Operation {
  kind: string;
  name?: string;
  field?: string;
}

function operationsIn(document: string): Operation[] {
  const tokens =
    document.match(/"(?:[^"\\]|\\.)*"?|#[^\n]*|\w+|[{}():$]/gs)?.filter((token) => !/^["#]/.test(token)) ?? [];
  const operations: Operation[] = [];
  let depth = 0;
  let parentheses = 0;
  let start = 0;
  for (const [at, token] of tokens.entries()) {
    if (token === "(") parentheses++;
    else if (token === ")") parentheses--;
    else if (token === "}" && parentheses === 0 && --depth === 0) start = at + 1;
    else if (token === "{" && parentheses === 0 && depth++ === 0) {
      const kind = start === at ? "query" : (tokens[start] ?? "");
      // The first field may have an alias.
      const field = tokens[tokens[at + 2] === ":" ? at + 3 : at + 1];
      if (/^(query|mutation|subscription)$/.test(kind)) operations.push({ kind, name: tokens[start + 1], field });
    }
  }
  return operations;
}

function procedurePurpose({ jsonrpc, method, params }: JsonObject): Purpose | undefined {
  if (jsonrpc === undefined || typeof method !== "string") return undefined;
  const name = method === "tools/call" ? asString(asObject(params).name) : method;
  return READING_PROCEDURE.test(name) && !WRITING_PROCEDURE.test(name) ? READ : { is: "write", operation: name };
}

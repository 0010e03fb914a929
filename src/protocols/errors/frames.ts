const IS_EVENT_STREAM = /^(?:event|data|id|retry)?:/;
const IS_JSON_LINES = /^\{.*\}\r?\n\{/;
const CARRIES_ERROR = /"error": ?["{]|"type": ?"error"|"base_resp"/;

interface Frame {
  data: string;
  /** Whether the stream itself called this frame an error. */
  announced: boolean;
}

/** The error in an event stream or in JSON lines, whose other frames are the model's output. */
export function errorFrame(text: string): string | undefined {
  if (!IS_EVENT_STREAM.test(text) && !IS_JSON_LINES.test(text)) return undefined;
  let likeliest = "";
  let last = "";
  for (const { data, announced } of readFrames(text)) {
    if (announced) return data;
    // The last one wins, since an opening frame may repeat a tool schema that has an `error` property.
    if (CARRIES_ERROR.test(data)) likeliest = data;
    if (data !== "[DONE]") last = data;
  }
  return likeliest || last;
}

/** Laxer than an SSE parser: llama.cpp writes an `error:` field, and Gemini ends a stream with bare JSON. */
function* readFrames(text: string): Generator<Frame> {
  let frame: Frame = { data: "", announced: false };
  for (const [line] of text.matchAll(/[^\r\n]+/g)) {
    if (/^(?:id|retry)?:/.test(line)) continue;
    const isEventName = line.startsWith("event:");
    const data = isEventName ? "" : line.replace(/^(?:data|error): ?/, "");
    if (frame.data && (isEventName || /^[[{]/.test(data))) {
      yield frame;
      frame = { data: "", announced: false };
    }
    frame.announced ||= isEventName ? /error|failed/.test(line) : line.startsWith("error:");
    frame.data += data;
  }
  if (frame.data) yield frame;
}

// Judges what a client heard. It reads the four formats by itself, so that it shares no mistake with the relay.

const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** What one frame or document adds: text, a call's arguments, and whether it says that the reply is over. */
const READERS = {
  chat({ choices: [choice] }) {
    const { content, tool_calls } = choice?.delta ?? choice?.message ?? {};
    return [content, tool_calls?.map((call) => call.function.arguments).join(""), choice?.finish_reason];
  },
  responses({ type, delta, output, status }) {
    if (type === "response.output_text.delta") return [delta];
    if (type === "response.function_call_arguments.delta") return ["", delta];
    if (!output) return ["", "", type === "response.completed"];
    const texts = output.flatMap((item) => item.content ?? []).map(({ text }) => text);
    return [texts.join(""), output.map((item) => item.arguments).join(""), status === "completed"];
  },
  messages({ content, delta, stop_reason }) {
    if (!content) return [delta?.text, delta?.partial_json, delta?.stop_reason];
    return [content.map(({ text }) => text).join(""), content.map(({ input }) => asText(input)).join(""), stop_reason];
  },
  ollama: ({ message, done }) => [
    message.content,
    message.tool_calls?.map((call) => asText(call.function.arguments)).join(""),
    done,
  ],
};

function read({ protocol, stream }, body) {
  const said = { text: "", call: "", endings: 0, isError: false };
  const payloads = !stream ? [body] : protocol === "ollama" ? body.match(/.+/g) : body.match(/(?<=^data: ){.*/gm);
  try {
    for (const payload of payloads ?? []) {
      const frame = JSON.parse(payload);
      said.isError ||= Boolean(frame.error) || frame.type === "error" || frame.type === "response.failed";
      if (said.isError) break;
      const [text, call, ends] = READERS[protocol](frame);
      said.text += text ?? "";
      said.call += call ?? "";
      said.endings += ends ? 1 : 0;
    }
  } catch {
    said.isError = true;
  }
  return said;
}

export const BAD_VERDICTS = ["wrong", "foreign", "duplicated", "cut"];

/** `right`, `error` if the client was told of a failure, `dropped` if its connection broke, or a bad verdict. */
export function verdictOf(turn, { status, body, broken }) {
  if ((body.match(/\[turn \d+\]/g) ?? []).some((mark) => mark !== turn.mark)) return "foreign";
  if (status !== 200) return status === undefined ? "dropped" : "error";
  const { text, call, endings, isError } = read(turn, body);
  const [wantedText, wantedCall] = [turn.answer.text ?? "", turn.answer.call?.argumentsText ?? ""];
  for (const marks of [text, call].map((part) => part.match(/\[turn \d+\]/g) ?? [])) {
    if (marks.some((mark) => mark !== turn.mark)) return "foreign";
    if (marks.length > 1) return "duplicated";
  }
  if (endings > 1) return "duplicated";
  // A client may act on a reply as soon as it says that it is over, whatever follows.
  if (endings === 0 && (isError || broken)) return /"error"/.test(body) ? "error" : "dropped";
  if (text === wantedText && call === wantedCall && endings === 1) return "right";
  return endings === 0 || (wantedText.startsWith(text) && wantedCall.startsWith(call)) ? "cut" : "wrong";
}

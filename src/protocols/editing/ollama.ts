import { asArray, asObject, asString, isObject, type JsonObject } from "../json.ts";
import { argumentsOf, type Change, type Editing, pairCalls, type Slot, spreadText } from "./editing.ts";

export const ollamaEditing: Editing = {
  createStreamEditor: () => ({ passed() {}, edit: editLines }),
  editDocument: (document, change) => editLines([document], change),
  blankDocument: (model) => ({
    ...lineOf(model),
    done: true,
    done_reason: "stop",
    prompt_eval_count: 0,
    eval_count: 0,
  }),
  blankStream: (model) => [lineOf(model), ollamaEditing.blankDocument(model)],
};

function lineOf(model: string): JsonObject {
  return { model, created_at: new Date().toISOString(), message: { role: "assistant", content: "" }, done: false };
}

function editLines(lines: JsonObject[], { text, reasoning, calls }: Change): JsonObject[] {
  const last = lines.at(-1);
  if (last && !isObject(last.message) && !last.error) last.message = { role: "assistant", content: "" };
  const messages = lines.map((line) => line.message).filter(isObject);
  // Ollama itself leaves the closing line empty.
  const end = messages.findLast((message) => message.content || message.tool_calls) ?? messages.at(-2) ?? messages[0];
  if (!end) return lines;

  const speaking = messages.filter((message) => asString(message.content));
  const first = speaking[0] ?? end;
  if (reasoning) addReasoning(lines, first, reasoning);
  spreadText(
    (speaking.length > 0 ? speaking : [end]).map((message): Slot => [message, "content"]),
    text,
  );
  if (!calls) return lines;

  const written = messages.flatMap((message) => asArray(message.tool_calls)).map(asObject);
  for (const message of messages) delete message.tool_calls;
  const { successors } = pairCalls(
    written.map((call) => ({ id: call.id, name: asObject(call.function).name })),
    calls,
  );
  const rewritten = calls.map((call, index) => {
    const was = written[successors.indexOf(call)] ?? {};
    const target = { ...asObject(was.function), index, name: call.name, arguments: argumentsOf(call) };
    return { ...was, id: call.id, function: target };
  });
  if (calls.length > 0) end.tool_calls = rewritten;
  return lines;
}

/** In a line of its own before the answer, unless the reply is a single line. */
function addReasoning(lines: JsonObject[], first: JsonObject, reasoning: string): void {
  const at = lines.findIndex((line) => line.message === first);
  const thinking = asString(first.thinking) + reasoning;
  if (lines[at]?.done) {
    first.thinking = thinking;
  } else {
    delete first.thinking;
    lines.splice(at, 0, { ...lines[at], message: { role: "assistant", content: "", thinking } });
  }
}

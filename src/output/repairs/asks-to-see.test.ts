import { expect, test } from "vitest";
import { asksToSeeCall } from "./asks-to-see.ts";

const asks = (prompt) => asksToSeeCall(prompt, ["get_weather", "read"]);

test.for([
  "Give me an example.",
  "Show the JSON for get_weather.",
  "What does a tool call look like?",
  "Which format does `read` take?",
  "Show me how to call get_weather.",
  "Print the function call JSON.",
  "工具调用的格式是什么？",
  `${"Some notes. ".repeat(500)}Repeat this JSON.`,
])("%j asks to see a call", (prompt) => expect(asks(prompt)).toBe(true));

test.for([
  "What is the weather in Bern?",
  "Use get_weather to show me the weather in Bern.",
  "Call the get_weather tool and answer in JSON.",
  "read package.json and show me the version",
  "Fetch example.com",
  "Check a city, for example Bern.",
  "调用 get_weather 工具，用 JSON 回答",
])("%j asks for a call", (prompt) => expect(asks(prompt)).toBe(false));

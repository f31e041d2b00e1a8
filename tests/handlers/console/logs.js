// Made-up logs in Claude Code's format.

/** Each turn is `[role, content]`, with content as that format has it. */
export function claudeLog(sessionId, turns, { daysAgo = 0, cwd = "/work/app", ...more } = {}) {
  const start = Date.now() - daysAgo * 86_400_000 - turns.length * 1000;
  const name = more.agentId ?? sessionId;
  const usage = { input_tokens: 900, output_tokens: 100 };
  const lines = turns.map(([role, content], index) => ({
    type: role,
    sessionId,
    uuid: `${name}-${index}`,
    parentUuid: index > 0 ? `${name}-${index - 1}` : null,
    timestamp: new Date(start + index * 1000).toISOString(),
    cwd,
    gitBranch: "main",
    message: {
      role,
      content,
      ...(role === "assistant" && { id: `reply-${name}-${index}`, model: "test-model", usage }),
    },
    ...more,
  }));
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

export const text = (words) => ({ type: "text", text: words });

export function longTurns(count) {
  const answer = (index) =>
    `Answer ${index}, in **Markdown**:\n\n- a point\n- another, with \`code\`\n\n\`\`\`c\nint x = ${index};\n\`\`\``;
  return Array.from({ length: count }, (_, index) =>
    index % 2 ? ["assistant", [text(answer(index))]] : ["user", `Question ${index} of many`],
  );
}

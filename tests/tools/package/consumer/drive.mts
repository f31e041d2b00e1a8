// A program of someone who has installed @conifer/client. It says what it saw, a line for each step.
import { ApiError, HostClient, type TurnEvent } from "@conifer/client";
import { ControlClient } from "@conifer/client/control";
import { ApiError as SearchError } from "@conifer/client/search";

const WORKFLOW = `
[ensemble]
name = "greet"
version = 1

[[step]]
id = "say"
text = "Hello"
`;

async function refusal(call: Promise<unknown>): Promise<ApiError> {
  const outcome = await call.catch((error: unknown) => error);
  if (outcome instanceof ApiError) return outcome;
  throw new Error(`not refused: ${outcome}`);
}

function describe(event: TurnEvent): string[] {
  switch (event.type) {
    case "start":
      return ["start"];
    case "tool_call":
      return [event.name];
    case "pending":
      return ["staged"];
    case "answer":
      return [event.text];
    default:
      return [];
  }
}

async function runAndApprove(host: HostClient): Promise<void> {
  const seen: string[] = [];
  for await (const event of host.runTask({ body: { task: "Write a note." } })) seen.push(...describe(event));
  console.log(`task: ${seen.join(", ")}`);
  const [change] = await host.listPending();
  await host.approvePending({ id: change.id });
  console.log(`diff: ${change.diff?.trim().split("\n").at(-1)}, then ${(await host.listPending()).length} pending`);

  const invalid = await refusal(host.runTask({ body: { task: 7 as never } }));
  console.log(`invalid: ${invalid.status} ${invalid.violations.map(({ path }) => path)}`);
}

async function storeAndRun(host: HostClient): Promise<void> {
  const { name } = await host.createProfile({ body: { name: "scribe" } });
  await host.deleteProfile({ name });
  console.log(`agents: ${name}, then ${(await refusal(host.getProfile({ name }))).status}`);

  await host.createWorkflow({ body: WORKFLOW });
  const types: string[] = [];
  for await (const event of host.runWorkflow({ name: "greet" })) types.push(event.type);
  console.log(`workflow: ${types[0]} to ${types.at(-1)}`);
}

async function leaveMidTurn(host: HostClient): Promise<void> {
  const controller = new AbortController();
  try {
    for await (const event of host.runTask({ body: { task: "Go on." } }, { signal: controller.signal }))
      if (event.type === "start") controller.abort();
  } catch (error) {
    console.log(`left: ${(error as Error).name}`);
  }
}

export async function drive(baseUrl: string, token: string, operator: string): Promise<void> {
  console.log(`health: ${(await new ControlClient({ baseUrl }).health()).status}`);
  const stranger = await refusal(new HostClient({ baseUrl }).listPending());
  console.log(`no token: ${stranger.status}, one ApiError: ${stranger instanceof SearchError}`);

  const host = new HostClient({ baseUrl, token });
  await runAndApprove(host);
  await storeAndRun(host);
  await refusal(host.hostPeersList());
  await host.hostPeersList({}, { headers: { "x-conifer-operator": operator } });
  console.log("peers: as the operator");
  await leaveMidTurn(host);
}

// Compiled beside the generated package. Each @ts-expect-error is itself an error if the line under it compiles.
import { ZooClient, isApiError, type Animal, type Pen, type _2ndPen } from "./zoo.js";

const is = <T,>(value: T): T => value;
const zoo = new ZooClient({ token: async () => "secret" });

const pen: _2ndPen = await zoo.putPen({ id: "a", name: "b", id_query: 1n, deep: { min: 1 }, body: { id: 1 } });
is<number | undefined>(pen.size);
is<number | undefined>(pen.counts?.anything);
is<boolean | undefined>(pen.annex?.annex?.heated);
is<Pen>({ id: 1n, class: null, "content-type": null, neighbours: ["a", { id: 2 }] });
is<undefined>(await zoo.deleteAnimals());
is<Response>(await zoo.constructor2({ body: new FormData() }));
// @ts-expect-error an int64 may be a bigint
is<number>(pen.id);
// @ts-expect-error not a value of the enum
is<Pen>({ id: 1, class: "huge" });
// @ts-expect-error a misspelt member
is<Pen>({ id: 1, sise: 2 });
// @ts-expect-error a path parameter is missing
await zoo.putPen({ id: "a" });
// @ts-expect-error the options come second
await zoo.deleteAnimals({ signal: AbortSignal.abort() });

for await (const animal of zoo.watch()) {
  if (animal.kind === "house") is<string>(animal.name);
  else is<number>(animal.range);
  // @ts-expect-error only a house cat has one
  is<string>(animal.name);
}
is<AsyncIterable<Animal>>(await zoo.watch());
for await (const row of zoo.visits({ q: "x" }).items()) is<string>(row);

export function explain(error: unknown): string {
  if (isApiError(error, "putPen", 404)) return error.body.reason;
  if (isApiError(error, "putPen", "5XX")) return error.body;
  // @ts-expect-error the status is not documented
  return isApiError(error, "putPen", 409) ? "" : "unknown";
}

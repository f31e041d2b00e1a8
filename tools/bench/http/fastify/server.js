// orders.yaml on Fastify, with the contract's own schemas compiled into its validators and its serializer.
import { readFileSync } from "node:fs";
import { argv, stdout } from "node:process";
import Fastify from "fastify";
import { parse } from "yaml";

const message =
  "Thank you for your order. We will write again when it leaves the warehouse, within two working days.";

const contract = parse(readFileSync(argv[2], "utf8").replaceAll("#/components/schemas/", ""));
const [id, currency] = contract.paths["/orders/{id}"].get.parameters;
const response = { 200: { $ref: "Receipt" } };

// By default Fastify drops an unknown member, where the contract refuses it.
const app = Fastify({ ajv: { customOptions: { removeAdditional: false } } });
for (const [$id, schema] of Object.entries(contract.components.schemas)) {
  app.addSchema({ $id, ...schema });
}

/** @param {{name: string, schema: object}} parameter */
function objectOf({ name, schema }) {
  return { type: "object", required: [name], properties: { [name]: schema } };
}

/**
 * @param {number} id
 * @param {string} currency
 * @param {{quantity: number}[]} items
 */
function receipt(id, currency, items) {
  let quantity = 0;
  for (const item of items) quantity += item.quantity;
  return { id, currency, status: "placed", paid: true, items: items.length, quantity, message };
}

app.get(
  "/orders/:id",
  { schema: { params: objectOf(id), querystring: objectOf(currency), response } },
  (request, reply) => {
    const params = /** @type {{id: number}} */ (request.params);
    const query = /** @type {{currency: string}} */ (request.query);
    reply.send(receipt(params.id, query.currency, []));
  },
);

app.post("/orders", { schema: { body: { $ref: "Order" }, response } }, (request, reply) => {
  const order = /** @type {{currency: string, items: {quantity: number}[]}} */ (request.body);
  reply.send(receipt(1, order.currency, order.items));
});

stdout.write(`listening on ${await app.listen({ host: "127.0.0.1", port: 0 })}\n`);
